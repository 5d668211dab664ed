package mqsh.cli.command;

import java.util.List;

/** The top-level commands by name. A command's class is loaded only when it is asked for, to keep start-up fast. */
public interface Catalog {
    /** In the order of the help page. */
    List<String> names();

    /** The few that the help page explains, so that it fits a screen. */
    List<String> common();

    /** The heading under which the help page lists the command. */
    String heading(String name);

    /** A class with picocli's {@code @Command}: an {@link Action}, or a group that only has subcommands. */
    Class<?> type(String name);
}
