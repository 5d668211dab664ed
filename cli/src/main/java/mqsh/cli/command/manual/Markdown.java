package mqsh.cli.command.manual;

import java.util.List;
import mqsh.cli.command.HelpPages;

/** The whole reference as one Markdown page. */
final class Markdown {
    private final StringBuilder text = new StringBuilder();

    private Markdown() {}

    static String of(CommandReference root) {
        Markdown page = new Markdown();
        page.paragraph("# Command reference");
        page.paragraph("<!-- Written by scripts/regenerate from the commands' annotations. Edit those. -->");
        page.paragraph("`mqsh COMMAND --help` and `man mqsh-COMMAND` say the same. A TIME reads `500ms`, `5s`, `2m` or"
                + " `forever`.\n[Safety](safety.md#exit-codes) lists the exit codes.");
        page.text.append("| Command | What it does |\n|---|---|\n");
        for (CommandReference command : root.subcommands()) {
            String word = command.name().substring(root.name().length() + 1);
            page.row("[`" + word + "`](#" + command.slug() + ")", command.summary());
        }
        page.text.append('\n');
        page.paragraph("## Options of every command");
        page.terms(root);
        root.subcommands().forEach(command -> page.section("##", command));
        return page.text.toString().stripTrailing();
    }

    private void section(String level, CommandReference command) {
        paragraph(level + " " + command.name());
        paragraph(escaped(command.description()));
        paragraph("`" + command.synopsis() + "`");
        terms(command);
        if (!command.examples().isEmpty()) {
            paragraph("```sh\n" + String.join("\n", command.examples()) + "\n```");
        }
        command.subcommands().forEach(subcommand -> section(level + "#", subcommand));
    }

    private void terms(CommandReference command) {
        table("Argument or option", command.terms());
        table(HelpPages.BROKER_SPECIFIC, command.brokerTerms());
    }

    private void table(String heading, List<CommandReference.Term> terms) {
        if (!terms.isEmpty()) {
            text.append("| ").append(heading).append(" | Meaning |\n|---|---|\n");
            terms.forEach(term -> row("`" + term.written().replace("|", "\\|") + "`", term.meaning()));
            text.append('\n');
        }
    }

    private void row(String markdown, String plain) {
        text.append("| ").append(markdown).append(" | ").append(escaped(plain)).append(" |\n");
    }

    private void paragraph(String markdown) {
        text.append(markdown).append("\n\n");
    }

    private static String escaped(String plain) {
        return plain.replaceAll("[\\\\`*<|\\[$]", "\\\\$0");
    }
}
