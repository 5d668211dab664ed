package mqsh.cli.command.manual;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.command.HelpPages;
import mqsh.cli.support.Version;

/** The roff of one man page: mqsh's own, or that of a command with its subcommands. */
final class ManPage {
    private final StringBuilder text = new StringBuilder();

    private ManPage(CommandReference page) {
        // Hyphenating or spreading a line would garble option names.
        request(".TH " + page.slug().toUpperCase(Locale.ROOT) + " 1 \"\" \"mqsh " + Version.current() + "\"");
        request(".nh\n.ad l\n.SH NAME");
        line(page.slug() + " - " + page.summary());
        request(".SH SYNOPSIS");
        line(page.synopsis());
        request(".SH DESCRIPTION");
        line(page.description());
        terms(".SH OPTIONS", page.terms());
        terms(".SH " + HelpPages.BROKER_SPECIFIC.toUpperCase(Locale.ROOT), page.brokerTerms());
        examples(".SH EXAMPLES", page.examples());
    }

    static String ofRoot(CommandReference root, Map<String, String> exitCodes) {
        ManPage man = new ManPage(root);
        man.terms(
                ".SH COMMANDS",
                root.subcommands().stream()
                        .map(command -> new CommandReference.Term(command.slug() + "(1)", command.summary()))
                        .toList());
        man.terms(
                ".SH EXIT STATUS",
                exitCodes.entrySet().stream()
                        .map(code -> new CommandReference.Term(code.getKey(), code.getValue()))
                        .toList());
        return man.text.toString();
    }

    static String ofCommand(CommandReference command) {
        ManPage man = new ManPage(command);
        if (!command.subcommands().isEmpty()) {
            man.request(".SH COMMANDS");
            command.subcommands().forEach(man::subsection);
        }
        man.request(".SH SEE ALSO");
        man.line("mqsh(1), for the options of every command and the exit status.");
        return man.text.toString();
    }

    private void subsection(CommandReference command) {
        request(".SS " + escaped(command.synopsis()));
        line(command.description());
        terms("", command.terms());
        terms(".PP\n" + HelpPages.BROKER_SPECIFIC + ":", command.brokerTerms());
        examples(".PP", command.examples());
        command.subcommands().forEach(this::subsection);
    }

    private void terms(String heading, List<CommandReference.Term> terms) {
        if (!terms.isEmpty() && !heading.isEmpty()) {
            request(heading);
        }
        for (CommandReference.Term term : terms) {
            request(".TP\n\\fB" + escaped(term.written()) + "\\fR");
            line(term.meaning());
        }
    }

    private void examples(String heading, List<String> examples) {
        if (!examples.isEmpty()) {
            request(heading + "\n.nf");
            examples.forEach(this::line);
            request(".fi");
        }
    }

    private void request(String roff) {
        text.append(roff).append('\n');
    }

    /** The zero-width escape keeps roff from reading a leading dot as a request. */
    private void line(String plain) {
        request("\\&" + escaped(plain));
    }

    /** roff would set these as typography, which could not be pasted into a shell. */
    private static String escaped(String plain) {
        return plain.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("\"", "\\(dq")
                .replace("`", "\\(ga")
                .replace("^", "\\(ha")
                .replace("~", "\\(ti");
    }
}
