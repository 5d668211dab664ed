package mqsh.cli.driver.ignite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.net.ListenerBuffer;
import mqsh.cli.error.ConnectionLostException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteCheckedException;
import org.apache.ignite.IgniteException;
import org.apache.ignite.cluster.ClusterGroup;
import org.apache.ignite.internal.GridMessageListenHandler;
import org.apache.ignite.internal.IgniteEx;
import org.apache.ignite.lang.IgniteBiPredicate;
import org.jspecify.annotations.Nullable;

/** Hears what is sent to mqsh's own node, or with {@code --remote} what is sent to the nodes of a group. */
final class IgniteSource implements Source {
    private static final String SENDER = "x-ignite-sender";
    private static final String RECEIVER = "x-ignite-receiver";
    private static final String CLASS = "x-ignite-class";
    private static final int BUFFERED = 1000;

    private final ClientNode node;
    private final Ignite ignite;
    private final ReadRequest request;
    private final ListenerBuffer<Delivery> heard = new ListenerBuffer<>(BUFFERED);
    private final List<Runnable> removals = new ArrayList<>();
    private final Consumer<String> onMiss = this::missed;
    private volatile @Nullable String miss;

    private IgniteSource(ClientNode node, Ignite ignite, ReadRequest request) {
        this.node = node;
        this.ignite = ignite;
        this.request = request;
    }

    static Source open(ClientNode node, ReadRequest request) {
        Object topic = IgniteBroker.topic(node, request.from(), request.options());
        boolean remote = request.options().has(DriverOption.REMOTE);
        Optional<String> group = request.options().value(DriverOption.LISTENING_NODES);
        if (remote) {
            node.requirePeerClassLoading();
        } else if (group.isPresent()) {
            throw new UsageException("--nodes says where to listen, so it needs --remote");
        }
        NodeGroup nodes = NodeGroup.parse(group.orElse("servers"));
        return node.call(ignite -> {
            IgniteSource source = new IgniteSource(node, ignite, request);
            try {
                if (remote) {
                    source.listenOn(nodes.in(ignite), topic);
                } else {
                    source.listenHere(topic, (sender, payload) -> source.hear(sender, null, payload));
                }
            } catch (RuntimeException e) {
                source.close();
                throw e;
            }
            node.log().add(source.onMiss);
            return source;
        });
    }

    private void missed(String why) {
        miss = why;
        request.notices().accept(why);
    }

    private void listenHere(Object topic, IgniteBiPredicate<UUID, Object> listener) {
        ignite.message().localListen(topic, listener);
        removals.add(() -> ignite.message().stopLocalListen(topic, listener));
    }

    /**
     * Installs listeners that are removed when mqsh's node leaves. Those of {@code remoteListen} would stay in the
     * cluster if mqsh were killed.
     */
    private void listenOn(ClusterGroup nodes, Object topic) {
        String homeTopic = "mqsh." + UUID.randomUUID();
        listenHere(
                homeTopic,
                (receiver, forwarded) -> forwarded instanceof Object[] pair && hear((UUID) pair[0], receiver, pair[1]));
        GridMessageListenHandler handler = new GridMessageListenHandler(
                topic, new RemoteListener(ignite.cluster().localNode().id(), homeTopic));
        try {
            UUID listeners = ((IgniteEx) ignite)
                    .context()
                    .continuous()
                    .startRoutine(handler, /* locOnly= */ false, 1, 0, /* autoUnsubscribe= */ true, nodes.predicate())
                    .get();
            removals.add(0, () -> ignite.message(nodes).stopRemoteListen(listeners));
        } catch (IgniteCheckedException e) {
            throw new IgniteException(e);
        }
    }

    /** Called on Ignite's threads. It blocks while the buffer is full, which slows the sender and loses nothing. */
    private boolean hear(UUID sender, @Nullable UUID receiver, Object payload) {
        FieldTable.Builder headers = FieldTable.builder()
                .put(SENDER, sender.toString())
                .put(RECEIVER, receiver == null ? null : receiver.toString());
        byte[] body;
        if (payload instanceof String text) {
            body = text.getBytes(UTF_8);
        } else if (payload instanceof byte[] bytes) {
            body = bytes;
        } else {
            headers.put(CLASS, payload.getClass().getName());
            body = UserClasses.json(payload);
        }
        Message message = new Message(
                "", request.from().name(), MessageProperties.NONE.with(Property.HEADERS, headers.build()), body);
        heard.put(new Delivery(null, message, false, 0, System.currentTimeMillis()));
        return true;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Delivery delivery = heard.poll(wait);
        if (delivery == null && miss != null && request.span() == ReadRequest.Span.WATCH && !request.force()) {
            throw new RefusedException("mqsh cannot know that nothing else reached " + request.from() + ": it " + miss
                    + ". To judge by what mqsh sees, add --force");
        }
        if (delivery == null && !ClientNode.isConnected(ignite)) {
            throw new ConnectionLostException(node.name(), "", null);
        }
        return delivery;
    }

    @Override
    public boolean exhausted() {
        return false;
    }

    @Override
    public OptionalLong otherConsumers() {
        return OptionalLong.of(0);
    }

    @Override
    public void close() {
        heard.close();
        node.log().remove(onMiss);
        try {
            if (ClientNode.isConnected(ignite)) {
                removals.forEach(Runnable::run);
            }
        } catch (IgniteException e) {
            throw node.lost(e);
        } finally {
            removals.clear();
        }
    }
}
