package mqsh.cli.command.topology;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UsageException;
import mqsh.cli.pipeline.input.Input;
import mqsh.model.Definitions;
import mqsh.model.InvalidValueException;
import mqsh.model.definitions.Section;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.forward.ForwardingEnd;
import mqsh.topology.forward.Forwardings;
import org.jspecify.annotations.Nullable;

/**
 * A file of definitions, narrowed to what the command is about. Every entry names its virtual host.
 *
 * @param name for messages
 */
public record DefinitionsFile(String name, Definitions definitions) {
    static final String HELP = "RabbitMQ definitions in JSON or YAML; - for standard input.";
    static final String DEFAULT_VHOST = "/";

    /** For a command that needs no broker, so only {@code --vhost} chooses. */
    public static DefinitionsFile read(String file, Invocation invocation) {
        return read(file, invocation.options().vhost(), invocation);
    }

    /** @param chosen narrows the file to this virtual host or, if the file has just one, stands in for that one */
    static DefinitionsFile read(String file, @Nullable String chosen, Invocation invocation) {
        return parse(file, invocation).in(chosen, invocation);
    }

    /** Reads the file as it is written, so entries may still lack a virtual host. */
    static DefinitionsFile parse(String file, Invocation invocation) {
        try (Input input = Input.open(file, false, invocation.console(), invocation.environment())) {
            byte[] bytes = input.readAll(invocation.cancellation());
            return new DefinitionsFile(input.name(), Definitions.read(new ByteArrayInputStream(bytes), input.name()));
        } catch (InvalidValueException e) {
            throw new UsageException(String.valueOf(e.getMessage()), e);
        } catch (IOException e) {
            throw new UnreadableFileException(file, e);
        }
    }

    DefinitionsFile in(@Nullable String chosen, Invocation invocation) {
        SortedSet<String> named = definitions.vhostNames();
        if (chosen == null) {
            return placed(definitions, named.size() == 1 ? named.first() : DEFAULT_VHOST);
        }
        if (named.size() == 1 && !named.contains(chosen)) {
            invocation
                    .notices()
                    .info("Taking virtual host '" + named.first() + "' of " + name + " as '" + chosen + "'.");
            return placed(definitions.withVhostRenamed(named.first(), chosen), chosen);
        }
        if (named.size() > 1 && !named.contains(chosen)) {
            throw new NotFoundException(name + " has no virtual host '" + chosen + "'. " + choices(named));
        }
        if (named.size() > 1) {
            invocation.notices().info("Using only virtual host '" + chosen + "' of " + name + ".");
        }
        return placed(definitions.withDefaultVhost(chosen).onlyVhosts(Set.of(chosen)), chosen);
    }

    /** The topology of the file's only virtual host, or of "/" if it has several. */
    Topology single() {
        SortedSet<String> named = definitions.vhostNames();
        if (named.size() > 1 && !named.contains(DEFAULT_VHOST)) {
            throw new UsageException(name + " has several virtual hosts. " + choices(named));
        }
        return Topology.of(definitions, named.size() == 1 ? named.first() : DEFAULT_VHOST);
    }

    Forwardings forwardingsAround(Topology topology) {
        return Forwardings.of(topology, definitions, ForwardingEnd.USUAL_ADDRESSES, List.of());
    }

    /**
     * Puts entries without a virtual host into {@code vhost}. A file that lists no virtual hosts gets a list of those
     * that its entries name.
     */
    private DefinitionsFile placed(Definitions source, String vhost) {
        Definitions filled = source.withDefaultVhost(vhost);
        if (!filled.items(Section.VHOSTS).isEmpty()
                || !definitions.items(Section.VHOSTS).isEmpty()) {
            return new DefinitionsFile(name, filled);
        }
        Set<String> named = filled.vhostNames();
        Definitions.Builder declared = filled.toBuilder();
        (named.isEmpty() ? Set.of(vhost) : named).forEach(each -> declared.add(Section.VHOSTS, "", each));
        return new DefinitionsFile(name, declared.build());
    }

    private static String choices(Set<String> vhosts) {
        return "Choose one with --vhost: " + TopologyPhrases.quoted(vhosts, 10);
    }
}
