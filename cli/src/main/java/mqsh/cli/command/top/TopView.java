package mqsh.cli.command.top;

import java.util.List;

/** What fills the screen between its heading and its last line. */
interface TopView {
    /** At most so many lines, escaped, and none wider than the screen. */
    List<String> lines(int rows, int columns);

    /** The help for this view's keys, shown on the last line. */
    String help();
}
