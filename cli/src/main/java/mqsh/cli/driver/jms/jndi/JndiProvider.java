package mqsh.cli.driver.jms.jndi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import javax.naming.CommunicationException;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.NamingSecurityException;
import javax.naming.ServiceUnavailableException;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.connection.UserJars;
import mqsh.cli.driver.jms.mapping.JmsDialect;
import mqsh.cli.driver.jms.plain.PlainQueueTarget;
import mqsh.cli.driver.jms.plain.PlainSubscriptionTarget;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsSendTarget;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Causes;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.TextInput;
import org.jspecify.annotations.Nullable;

/** A provider described by {@code jms:FILE?NAME=VALUE}: JNDI's settings, and mqsh's own {@code factory}, {@code user} and {@code password}. */
final class JndiProvider implements Connector, JmsDialect, Destinations {
    /** How most providers' JNDI properties name a queue. */
    private static final String QUEUE_KEY = "queue.";

    private final Properties settings = new Properties();
    private final BrokerUrl url;
    private final String factoryName;
    private final ClassLoader loader;

    /** The reply-to queues of the requests that are being answered. Their senders named them, so JNDI need not know them. */
    private final Collection<String> replyQueues = new ConcurrentLinkedQueue<>();

    private @Nullable Context context;

    JndiProvider(Target target, Environment environment) {
        BrokerUrl given = target.url();
        if (!given.hosts().isEmpty()) {
            throw new UsageException(
                    "malformed URL. Write jms:FILE, where FILE holds JNDI's properties, without // after the colon");
        }
        if (!target.tls().isEmpty()) {
            throw new UnsupportedException(
                    "a JNDI provider takes its TLS settings from its own properties. Leave out --ca-file, --cert-file and --key-file");
        }
        if (!given.path().isEmpty()) {
            load(environment.resolve(Path.of(BrokerUrl.decode(given.path()))));
        }
        settings.putAll(given.query());
        this.url = given.withLogin((String) settings.remove("user"), (String) settings.remove("password"));
        this.factoryName = requireNonNullElse((String) settings.remove("factory"), "ConnectionFactory")
                .strip();
        this.loader = UserJars.of(target, environment);
        String initial =
                settings.getProperty(Context.INITIAL_CONTEXT_FACTORY, "").strip();
        if (initial.isEmpty()) {
            throw new UsageException(url + " does not set " + Context.INITIAL_CONTEXT_FACTORY
                    + ". The provider's manual names the class");
        }
        if (UserJars.find(loader, initial).isEmpty()) {
            throw new UsageException("no jar has the class " + initial
                    + ". Name the provider's jars or their folder with --jar, or put them in "
                    + UserJars.usualFolder(environment));
        }
        settings.put(Context.INITIAL_CONTEXT_FACTORY, initial);
    }

    private void load(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            settings.load(new InputStreamReader(TextInput.asUtf8(in), UTF_8));
        } catch (IOException e) {
            throw new UnreadableFileException(file, e);
        } catch (IllegalArgumentException e) {
            throw new UsageException("cannot read " + file + ": " + Causes.reason(e) + " Write a backslash as \\\\", e);
        }
    }

    @Override
    public BrokerUrl url() {
        return url;
    }

    @Override
    public ClassLoader loader() {
        return loader;
    }

    @Override
    public JmsSendTarget toSend(Lease lease, String queue, PublishRequest request) throws JMSException {
        boolean named = replyQueues.remove(queue) || request.purpose() == PublishRequest.Purpose.REPUBLISH;
        if (!named && !request.create() && !request.options().has(DriverOption.CREATE)) {
            requireKnown(queue, "or add --create");
        }
        return JmsSendTarget.of(queue(lease.session(), queue));
    }

    @Override
    public void expectReplyTo(String queue) {
        replyQueues.add(queue);
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, @Nullable String selector) throws JMSException {
        String name = request.from().name();
        if (!request.options().has(DriverOption.CREATE)) {
            requireKnown(name, "or add --create, unless it is the source of a move or copy");
        }
        return new PlainQueueTarget(lease, queue(lease.session(), name), selector);
    }

    /** JMS cannot ask whether a queue exists, and many providers create any queue that is used. So JNDI must know it. */
    private void requireKnown(String name, String alternative) {
        Set<String> aliases = new TreeSet<>();
        Set<String> queues = new TreeSet<>();
        for (String key : settings.stringPropertyNames()) {
            if (key.startsWith(QUEUE_KEY)) {
                aliases.add(key.substring(QUEUE_KEY.length()));
                queues.add(settings.getProperty(key).strip());
            }
        }
        if (!queues.contains(name) && !(destination(name) instanceof Queue)) {
            throw new RefusedException("cannot tell whether queue '" + name + "' exists on " + url
                            + ", which may create it: JNDI has no such name")
                    .and(Suggestions.didYouMean(
                            name,
                            Stream.concat(aliases.stream(), queues.stream()).toList()))
                    .and("Put the line 'queue." + name + " = " + name + "' in the properties, " + alternative);
        }
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, Subscription subscription) throws JMSException {
        return new PlainSubscriptionTarget(
                lease, topic(lease.session(), request.from().name()), subscription);
    }

    @Override
    public boolean canExamine() {
        return false;
    }

    @Override
    public ConnectionFactory factory() throws NamingException {
        Object found = lookUp(factoryName)
                .orElseThrow(() -> new UsageException(
                        "JNDI has nothing named '" + factoryName + "'. Name the connection factory with factory=NAME"));
        if (found instanceof ConnectionFactory factory) {
            return factory;
        }
        throw new UsageException(
                "'" + factoryName + "' is a " + found.getClass().getName()
                        + ", and no jakarta.jms.ConnectionFactory. If the jars are for javax.jms, get the provider's Jakarta client");
    }

    @Override
    public Queue queue(Session session, String name) throws JMSException {
        return destination(name) instanceof Queue queue ? queue : session.createQueue(name);
    }

    @Override
    public Topic topic(Session session, String name) throws JMSException {
        return destination(name) instanceof Topic topic ? topic : session.createTopic(name);
    }

    /**
     * A name with a colon is not looked up, because JNDI would take it for a URL and call that server. Such a name can
     * come from the reply-to of an untrusted message.
     */
    private @Nullable Object destination(String name) {
        try {
            return name.contains(":") ? null : lookUp(name).orElse(null);
        } catch (CommunicationException | ServiceUnavailableException | NamingSecurityException e) {
            // Falling back to the plain name could make the provider create a queue that the directory never meant.
            String message = "cannot look up '" + name + "' in JNDI: " + Causes.reason(e);
            throw e instanceof NamingSecurityException
                    ? new RefusedException(message, e)
                    : new UnreachableException(message, e);
        } catch (NamingException notAName) {
            return null;
        }
    }

    // The directory is the one that the user named, and no name that could be a URL comes from a message.
    @SuppressWarnings("BanJNDI")
    private synchronized Optional<Object> lookUp(String name) throws NamingException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            if (context == null) {
                context = new InitialContext(settings);
            }
            return Optional.ofNullable(context.lookup(name));
        } catch (NameNotFoundException e) {
            return Optional.empty();
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
