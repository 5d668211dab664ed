package mqsh.cli.command;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;

/** Says what to write in place of another tool's option, such as {@code --payload} or {@code --brokerUrl}. */
final class ForeignOptions {
    static final String USE_URL = "Name the broker and the login in one URL: -u amqp://USER:PASSWORD@HOST:PORT/VHOST";

    /** Options that mqsh has under another name. Of several meanings, the first that the command has counts. */
    private static final WordTable RENAMED = new WordTable("""
            --count: --limit, --max, --num, --number, --lines, --message-count, --messageCount, --max-messages, --msgs
            --count: --repeat, -c, -C
            --key: --routing_key, --routingkey, --binding-key, --bindingkey, -r
            --header: --headers, --property, --properties, --prop, --arguments
            --arg: --argument, --arguments, --args, --definition
            --where: --filter, --grep, --query, --jq
            --selector: --msgsel, --filter
            --pattern: --name, --match, --glob, --regex, --queueName, --queue, --grep
            --output: --formatter, --json, --raw, --format, -j, -J
            --format: -F, -f, --template
            --force: --yes, --assume-yes, -y, -f, -rf, --non-interactive
            --if-exists: --idempotently, --idempotent
            --quiet: --silent
            --verbose: --debug, --trace, -v, -d
            --timeout: --receive-timeout, --receiveTimeout, --wait, --idle-timeout, -W
            --all: --break-on-null, -A
            --file: --payload-file, --payloadUrl, --data, --input
            --lines: --line-buffered, --stdin-line
            --delimiter: -D
            --rate: --sleep, --repeat-delay
            --transient: --non-persistent
            --ttl: --expiration, --expiry, --msgttl
            --size: --message-size, --messageSize
            --publishers: --threads, --parallelThreads, --producers, --pub
            --consumers: --sub
            --offset: --from-beginning, --since, --last
            --client-id: --clientID, --clientId, --id, -i
            --durable: --subscription, --group, -G
            --to-url: --target-url
            --type: --anycast, --multicast, --queue-type, --kind, --quorum
            --tag: --tags, --role
            --password-file: --password, --user-command-password
            --ca-file: --cacert, --cafile, --tlsca, --tls-ca-file, --tls-ca-cert-file
            --cert-file: --cert, --tlscert, --tls-cert-file
            --key-file: --tlskey, --tls-key-file
            --api: --base-uri, --jmxurl, --jolokia
            --all-vhosts: --all, -A, -a
            """);

    /** Options that mqsh does not need, each with the reason. */
    private static final WordTable UNNEEDED = new WordTable("""
            Messages are persistent and confirmed by default: --persistent, --confirms, --mandatory
            Queues and exchanges are created durable: --durable
            mqsh acknowledges each message once it is safe. To leave messages in the queue, use peek: --ack-mode, --ackmode, --no-ack, --ack, --requeue, --reject
            mqsh uses QoS 1. To send at QoS 0, add --transient: --qos
            mqsh chooses the prefetch by itself: --prefetch, --prefetch-count
            mqsh asks before it deletes a queue that has messages or consumers: --if-empty, --if-unused
            To follow new messages, use subscribe: --follow
            To save messages, use dump: --saveto
            For TLS, use a scheme such as amqps:// in the URL: --ssl, --tls, --use-tls
            mqsh always verifies certificates. Name the broker's authority with --ca-file: --insecure, --no-verify
            The scheme of the URL chooses the protocol, as in -u stomp://HOST: --protocol
            """);

    /** Options for the broker's address and the login. */
    private static final Set<String> CONNECTING = Set.of(
            "--host",
            "--hostname",
            "--port",
            "--username",
            "--user",
            "--password",
            "--pw",
            "--uri",
            "--server",
            "--broker",
            "--brokers",
            "--brokerUrl",
            "--amqurl",
            "--source-url",
            "--bootstrap-server",
            "--node",
            "--creds",
            "-b",
            "-s",
            "-P",
            "-L",
            "-U");

    /** Options for what mqsh takes as an argument. */
    private static final Set<String> ARGUMENTS = Set.of(
            "--queue",
            "--name",
            "--queueName",
            "--destination",
            "--address",
            "--topic",
            "--subject",
            "--payload",
            "--body",
            "--message",
            "--source",
            "--source-queue",
            "--target-queue",
            "--from",
            "--to",
            "-t",
            "-m",
            "-b");

    /** kcat names its commands with these. */
    private static final Map<String, String> MODES =
            Map.of("-P", "send", "-C", "subscribe", "-L", "queue list", "-v", "--version");

    private ForeignOptions() {}

    /** A sentence, or the empty string if the option is not known from another tool. */
    static String advice(String option, CommandSpec command) {
        if (command.parent() == null && MODES.containsKey(option)) {
            return "Did you mean '" + MODES.get(option) + "'?";
        }
        if (option.equals("-p")) {
            // It is the virtual host to rabbitmqctl, and the port or the password to most others.
            return "For a virtual host, write --vhost NAME. " + USE_URL;
        }
        if (option.equals("-r") && command.optionsMap().containsKey("--retain")) {
            // It is the routing key to amqp-publish, and the retain flag to mosquitto_pub.
            return "Did you mean '--key' or '--retain'?";
        }
        boolean isArgument = Set.of("-e", "--exchange").contains(option)
                ? synopsis(command).contains(" EXCHANGE")
                : ARGUMENTS.contains(option) && !command.positionalParameters().isEmpty();
        if (isArgument) {
            return "Give it as an argument: " + synopsis(command)
                    + (option.equals("--topic") || option.equals("-t") ? ". A topic is written topic://NAME" : "");
        }
        return RENAMED.meanings(option).stream()
                .filter(command.optionsMap()::containsKey)
                .map(ours -> "Did you mean '" + ours + "'?")
                .findFirst()
                .or(() -> UNNEEDED.meanings(option).stream().findFirst())
                .orElse(CONNECTING.contains(option) ? USE_URL : "");
    }

    /** For an option that mqsh has too, with a value that shows that another tool's meaning was intended. Or empty. */
    static String adviceOnValue(String option, String value) {
        if (option.equals("--timeout") && value.matches("[^\\d.-].*")) {
            return "-t is the time-out. A topic is an argument, written topic://NAME";
        }
        return option.equals("--output") && value.matches("beginning|end|stored|-?\\d+")
                ? "To choose where a stream is read from, use --offset"
                : "";
    }

    static String synopsis(CommandSpec command) {
        return command.qualifiedName()
                + command.positionalParameters().stream()
                        .filter(argument -> !argument.hidden())
                        .map(argument -> " " + argument.paramLabel())
                        .collect(Collectors.joining());
    }
}
