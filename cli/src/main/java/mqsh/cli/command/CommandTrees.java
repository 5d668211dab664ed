package mqsh.cli.command;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * Lends a tree to each line. Building one costs more than most commands, so it is kept for the next such line, but only
 * if its command holds nothing besides options, which picocli resets.
 */
public final class CommandTrees {
    private static final ClassValue<Boolean> HOLDS_ONLY_OPTIONS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return (type.getSuperclass() == null || get(type.getSuperclass()))
                    && Stream.of(type.getDeclaredFields()).allMatch(this::isReset);
        }

        private boolean isReset(Field field) {
            return Modifier.isStatic(field.getModifiers())
                    || field.isAnnotationPresent(Option.class)
                    || field.isAnnotationPresent(Parameters.class)
                    || field.isAnnotationPresent(Spec.class)
                    || (field.isAnnotationPresent(Mixin.class) && get(field.getType()));
        }
    };

    private final Catalog catalog;
    private final Map<List<String>, CommandTree> idle = new ConcurrentHashMap<>();

    public CommandTrees(Catalog catalog) {
        this.catalog = catalog;
    }

    Catalog catalog() {
        return catalog;
    }

    /** An argument that only looks like a command's name costs a moment and changes nothing. */
    CommandTree borrow(List<String> arguments) {
        List<String> commands = new ArrayList<>(catalog.names());
        commands.retainAll(
                arguments.isEmpty() || !commands.contains(arguments.get(0)) ? arguments : arguments.subList(0, 1));
        CommandTree kept = idle.remove(commands);
        Class<?> ran = kept == null ? null : kept.lastRun();
        return kept != null && ran != null && HOLDS_ONLY_OPTIONS.get(ran) ? kept : new CommandTree(catalog, commands);
    }

    /** After its line has succeeded. */
    void giveBack(CommandTree tree) {
        idle.put(tree.commands(), tree);
    }
}
