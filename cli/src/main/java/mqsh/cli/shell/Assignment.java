package mqsh.cli.shell;

import java.util.List;

/** The arguments of {@code set}: {@code NAME VALUE} or {@code NAME=VALUE}. */
record Assignment(String name, String value) {
    static Assignment parse(List<String> arguments) {
        List<String> pair = arguments.size() == 1 ? List.of(arguments.get(0).split("=", 2)) : arguments;
        if (pair.size() != 2 || !pair.get(0).matches("[A-Za-z_]\\w*")) {
            throw Builtin.SET.misused();
        }
        return new Assignment(pair.get(0), pair.get(1));
    }
}
