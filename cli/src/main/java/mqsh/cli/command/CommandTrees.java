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
 * A pool of picocli models. Building one takes longer than most commands do, so a model is reused for the next line
 * that runs the same command. That is safe only if all the command's fields are options, which picocli resets.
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

    /** Includes every command whose name is among the arguments. A false match only costs a little time. */
    CommandTree borrow(List<String> arguments) {
        List<String> commands = new ArrayList<>(catalog.names());
        commands.retainAll(
                arguments.isEmpty() || !commands.contains(arguments.get(0)) ? arguments : arguments.subList(0, 1));
        CommandTree kept = idle.remove(commands);
        Class<?> ran = kept == null ? null : kept.lastRun();
        return kept != null && ran != null && HOLDS_ONLY_OPTIONS.get(ran) ? kept : new CommandTree(catalog, commands);
    }

    /** Called only after the tree's line has succeeded. */
    void giveBack(CommandTree tree) {
        idle.put(tree.commands(), tree);
    }
}
