package mqsh.cli.command;

import java.util.List;

/** The top-level commands by name. It makes only those that are asked for, which is most of a fast start. */
public interface Catalog {
    /** In the order of the help page. */
    List<String> names();

    /** Of its group on the help page. */
    String heading(String name);

    /** A class with picocli's {@code @Command}: an {@link Action}, or a group that only has subcommands. */
    Class<?> type(String name);
}
