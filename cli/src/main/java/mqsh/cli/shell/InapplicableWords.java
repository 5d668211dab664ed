package mqsh.cli.shell;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Session;
import mqsh.cli.context.SavedContexts;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.Driver.Family;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.error.Failure;
import picocli.CommandLine;

/** The commands and options that completion leaves out, because they do not apply to the line's kind of broker. */
final class InapplicableWords {
    /** The name by which the completion scripts ask for these words. */
    static final String KIND = "unfit";

    private static final Set<Family> AMQP = EnumSet.of(Family.RABBITMQ, Family.EMBEDDED, Family.AMQP1);
    private static final Set<Family> APACHE = EnumSet.of(Family.ACTIVEMQ, Family.ARTEMIS);
    private static final Set<Family> JMS = with(APACHE, Family.IBM_MQ, Family.JNDI);
    private static final Set<Family> MANAGED = with(AMQP, Family.ACTIVEMQ, Family.ARTEMIS);
    private static final Set<Family> BROWSING = with(MANAGED, Family.IBM_MQ, Family.JNDI);

    /** The brokers that each command or option is for. Whatever is not listed applies to all of them. */
    private static final Map<String, Set<Family>> APPLIES_TO = new HashMap<>();

    static {
        only(AMQP, "tap", "exchange", "bind", "unbind", "channel", "vhost", "user", "permission", "topic-permission");
        only(AMQP, "policy", "limit", "feature", "api", "queue rebalance", "connection close --reason");
        only(AMQP, "check --feature-flag", "check --listener", "check --min-certificate-days");
        only(AMQP, "bench --no-confirms", "--all-vhosts", "--original-route");
        only(with(AMQP, Family.ARTEMIS), "bindings", "bindings --exchange", "bindings -e");
        only(with(AMQP, Family.STOMP), "--exchange", "-e", "--key", "--routing-key", "-k");
        only(with(AMQP, Family.STOMP, Family.MQTT), "--vhost");
        only(EnumSet.of(Family.RABBITMQ, Family.AMQP1), "shovel", "federation");
        only(EnumSet.of(Family.RABBITMQ, Family.EMBEDDED), "queue migrate");
        only(APACHE, "queue pause", "queue resume");
        only(APACHE, "topic list", "topic show", "topic create", "topic delete", "topic purge");
        only(EnumSet.of(Family.ARTEMIS), "queue create --address", "queue create --filter");
        only(EnumSet.of(Family.IGNITE), "nodes --nodes");
        only(with(JMS, Family.MQTT), "topic");
        only(MANAGED, "status", "check", "connection", "consumer", "fault");
        only(with(MANAGED, Family.IGNITE), "nodes");
        only(with(MANAGED, Family.IBM_MQ), "queue", "top");
        only(BROWSING, "peek", "copy", "dead-letters list");
        only(with(BROWSING, Family.STOMP), "dead-letters");
        only(with(BROWSING, Family.STOMP, Family.MQTT), "dump", "move", "request", "reply");
    }

    /** These also work on a definitions file, so all their options apply whatever the broker is. */
    private static final Set<String> NEED_NO_BROKER = Set.of("route", "topology", "serve", "context");

    private InapplicableWords() {}

    private static Set<Family> with(Set<Family> families, Family... more) {
        Set<Family> all = EnumSet.copyOf(families);
        all.addAll(List.of(more));
        return all;
    }

    private static void only(Set<Family> families, String... words) {
        Stream.of(words).forEach(word -> APPLIES_TO.put(word, families));
    }

    /**
     * Connects to nothing, and runs no password command. If the broker cannot be determined, nothing is left out.
     *
     * @param brokerOptions the line's options that choose its broker
     */
    static List<String> after(List<String> line, List<String> brokerOptions, Session session) {
        Driver driver;
        try {
            driver = session.connections()
                    .driver(session.withContexts(new SavedContexts(false))
                            .withOptions(brokerOptions)
                            .target());
        } catch (Failure unknown) {
            return List.of();
        }
        List<String> commands = session.catalog().names();
        Optional<String> name = line.stream().filter(commands::contains).findFirst();
        if (name.filter(NEED_NO_BROKER::contains).isPresent()) {
            return List.of();
        }
        CommandLine command = session.commandTree(name.stream().toList());
        for (String word : line) {
            command = command.getSubcommands().getOrDefault(word, command);
        }
        String path = (command.getCommandSpec().qualifiedName() + " ").substring("mqsh ".length());
        List<String> understood =
                driver.options().stream().map(DriverOption::flag).toList();
        Stream<String> options = command.getCommandSpec().options().stream()
                .flatMap(option -> Stream.of(option.names())
                        .filter(flag -> HelpPages.isBrokerSpecific(option)
                                ? !understood.contains(option.longestName())
                                : isInapplicable(APPLIES_TO.containsKey(path + flag) ? path + flag : flag, driver)));
        Stream<String> subcommands = (name.isEmpty()
                        ? commands
                        : command.getSubcommands().keySet())
                .stream().filter(word -> isInapplicable(path + word, driver));
        return Stream.concat(options, subcommands).toList();
    }

    private static boolean isInapplicable(String word, Driver driver) {
        Set<Family> families = APPLIES_TO.get(word);
        return families != null && !families.contains(driver.family());
    }
}
