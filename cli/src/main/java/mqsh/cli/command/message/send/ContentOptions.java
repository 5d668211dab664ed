package mqsh.cli.command.message.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.Template;
import mqsh.cli.format.TypedText;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.pipeline.input.Input;
import mqsh.cli.support.Durations;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe a new message: where its body comes from, its headers and its properties. */
public final class ContentOptions {
    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the body from a file. With send, repeat it for several.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--template",
            description = "Fill {{seq}}, {{uuid}}, {{now}}, {{int 1 9}}, {{pick a b}}... in the body.")
    private boolean template;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "NAME=VALUE",
            description = "Add a header. NAME:int=5 sets its type (long, bool, json...).")
    private List<String> headers = new ArrayList<>();

    @Option(
            names = "--transient",
            order = HelpPages.NAMED_ONLY,
            description = "Do not ask the broker to keep the message on disk.")
    private boolean isTransient;

    @Option(
            names = "--priority",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "N",
            description = "The message's priority, from 0 to 255.")
    private @Nullable Integer priority;

    @Option(
            names = "--ttl",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "TIME",
            description = "Let the message expire after this long.")
    private @Nullable Duration ttl;

    @Option(
            names = "--content-type",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "TYPE",
            description = "Such as application/json.")
    private @Nullable String contentType;

    @Option(
            names = "--content-encoding",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "NAME",
            description = "Such as gzip. The body is sent as it is.")
    private @Nullable String contentEncoding;

    @Option(
            names = "--correlation-id",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "ID",
            description = "Ties an answer to its request.")
    private @Nullable String correlationId;

    @Option(
            names = "--reply-to",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "DEST",
            description = "Where answers should go.")
    private @Nullable String replyTo;

    @Option(
            names = "--message-id",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "ID",
            description = "The message's own id.")
    private @Nullable String messageId;

    @Option(
            names = "--timestamp",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "TIME",
            description = "now, seconds since 1970, or an ISO time.")
    private @Nullable String timestamp;

    @Option(names = "--type", order = HelpPages.NAMED_ONLY, paramLabel = "NAME", description = "The kind of message.")
    private @Nullable String type;

    @Option(
            names = "--user-id",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "USER",
            description = "The sender, which the broker checks against the login.")
    private @Nullable String userId;

    @Option(
            names = "--app-id",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "NAME",
            description = "The sending application.")
    private @Nullable String appId;

    @Option(
            names = "--cluster-id",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "NAME",
            description = "The cluster_id property, which brokers ignore.")
    private @Nullable String clusterId;

    /** Makes each message's body. */
    public interface Body {
        /**
         * The next body.
         *
         * @param request the message that is being answered, if any
         */
        byte[] render(long sequence, @Nullable Delivery request);

        /** The same bodies, encoded by {@code --schema} or {@code --charset}. */
        default Body encodedBy(BodyCodec codec) {
            return codec.isChosen() ? (sequence, request) -> codec.encode(render(sequence, request)) : this;
        }
    }

    public boolean isTemplate() {
        return template;
    }

    public boolean hasFile() {
        return !files.isEmpty();
    }

    public MessageProperties properties() {
        Map<Property, @Nullable String> texts = new LinkedHashMap<>();
        texts.put(Property.CONTENT_TYPE, contentType);
        texts.put(Property.CONTENT_ENCODING, contentEncoding);
        texts.put(Property.CORRELATION_ID, correlationId);
        texts.put(Property.REPLY_TO, replyTo);
        texts.put(
                Property.EXPIRATION,
                ttl == null || ttl.equals(Durations.FOREVER) ? null : Long.toString(ttl.toMillis()));
        texts.put(Property.MESSAGE_ID, messageId);
        texts.put(Property.TYPE, type);
        texts.put(Property.USER_ID, userId);
        texts.put(Property.APP_ID, appId);
        texts.put(Property.CLUSTER_ID, clusterId);
        MessageProperties properties = MessageProperties.NONE.withPersistent(!isTransient);
        for (Map.Entry<Property, @Nullable String> text : texts.entrySet()) {
            if (text.getValue() != null) {
                properties = with(properties, text.getKey(), FieldValue.of(text.getValue()));
            }
        }
        if (priority != null) {
            properties = with(properties, Property.PRIORITY, FieldValue.of(priority));
        }
        if (timestamp != null) {
            properties = with(properties, Property.TIMESTAMP, TypedText.value(FieldType.TIMESTAMP, timestamp));
        }
        return headers.isEmpty() ? properties : with(properties, Property.HEADERS, TypedText.table("-H", headers));
    }

    private static MessageProperties with(MessageProperties properties, Property property, FieldValue value) {
        try {
            return properties.with(property, value);
        } catch (InvalidValueException e) {
            throw new UsageException("cannot set " + property.label() + ": " + e.getMessage(), e);
        }
    }

    /**
     * The body from the argument, else from the file, else from standard input.
     *
     * @param requests decodes the request that a template reads; null if no request is being answered
     */
    public Body body(@Nullable String argument, @Nullable BodyCodec requests, Invocation invocation) {
        if (argument == null) {
            if (files.size() > 1) {
                throw new UsageException("--file is given twice, and this command has one body. Keep one");
            }
            return bodyIn(readableFiles(invocation).get(0), requests, invocation);
        }
        if (hasFile()) {
            throw new UsageException(
                    "the body is given twice, as an argument and with --file. Give one of them, or -f before each file");
        }
        if (argument.indexOf('\uFFFD') >= 0) {
            throw new UsageException(
                    "the body has bytes that are not text, and an argument cannot carry them. Use --file or standard input");
        }
        return interpret(argument.getBytes(UTF_8), requests);
    }

    Body interpret(byte[] bytes, @Nullable BodyCodec requests) {
        if (!template) {
            return (sequence, request) -> bytes;
        }
        String text = Utf8.decodeOrNull(bytes);
        if (text == null) {
            throw new UsageException("a template must be UTF-8 text. Save it so, or leave out --template");
        }
        Template compiled = Template.compile(text, requests);
        return (sequence, request) -> compiled.render(sequence, request).getBytes(UTF_8);
    }

    /**
     * The files of {@code --file}, or else standard input. All are checked first, so that a mistyped name sends
     * nothing.
     */
    List<String> readableFiles(Invocation invocation) {
        if (Collections.frequency(files, "-") > 1) {
            throw new UsageException("standard input can be read only once. Give -f - once");
        }
        for (String file : files) {
            Path path = invocation.environment().resolve(Path.of(file));
            if (!file.equals("-") && (!Files.isReadable(path) || Files.isDirectory(path))) {
                String why = Files.isDirectory(path)
                        ? "it is a folder"
                        : Files.exists(path) ? "permission denied" : "no such file";
                throw new UsageException("cannot read " + file + ": " + why);
            }
        }
        return hasFile() ? files : List.of("-");
    }

    Body bodyIn(String file, @Nullable BodyCodec requests, Invocation invocation) {
        try (Input input = open(file, false, invocation)) {
            return interpret(input.readAll(invocation.cancellation()), requests);
        }
    }

    Input open(String file, boolean text, Invocation invocation) {
        Input input = Input.open(file, text, invocation.console(), invocation.environment());
        if (file.equals("-") && invocation.console().inIsTerminal()) {
            invocation.notices().info("Reading from the terminal; Ctrl-D ends it.");
        }
        return input;
    }
}
