package mqsh.cli.driver.activemq;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mqsh.cli.driver.http.HttpEndpoint;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.BrokerRefusedException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;

/**
 * Sends Jolokia requests about one broker.
 *
 * @param broker the name of its MBean, which begins the names of all its others
 */
public record JolokiaBeans(HttpEndpoint http, String broker) {
    private static final int OK = 200;
    private static final int FORBIDDEN = 403;
    private static final int NO_SUCH_BEAN = 404;

    /** The MBeans of the destinations of a type, which is {@code Queue} or {@code Topic}. */
    public List<JsonNode> destinations(String type, String... attributes) {
        return matching("destinationType=" + type + ",destinationName=*", attributes);
    }

    public List<JsonNode> matching(String pattern, String... attributes) {
        List<JsonNode> beans = new ArrayList<>();
        ask(reading(broker + "," + pattern, attributes), null).forEach(beans::add);
        return beans;
    }

    /** Which of the broker's limits are reached. */
    public List<String> alarms() {
        JsonNode usage = ask(reading(broker, "MemoryPercentUsage", "StorePercentUsage", "TempPercentUsage"), null);
        return Stream.of("Memory", "Store", "Temp")
                .filter(kind -> usage.path(kind + "PercentUsage").asInt() >= 100)
                .map(kind -> kind.toLowerCase(Locale.ROOT) + "Usage has reached its limit")
                .toList();
    }

    public List<ActiveMqQueue> queues() {
        return destinations("Queue", ActiveMqQueue.ATTRIBUTES).stream()
                .map(ActiveMqQueue::of)
                .toList();
    }

    /** Two queue names can map to one MBean name, so the name in the answer is checked. */
    public Optional<ActiveMqQueue> queue(String name) {
        return Optional.of(ActiveMqQueue.of(ask(reading(queueBean(name), ActiveMqQueue.ATTRIBUTES), null)))
                .filter(queue -> queue.name().equals(name));
    }

    /** The first few hundred messages, each with its {@code JMSMessageID} and, if it is a TextMessage, its {@code Text}. */
    public List<JsonNode> browse(String queue, @Nullable String selector) {
        ObjectNode request = Json.object().put("type", "exec").put("mbean", queueBean(queue));
        request.put("operation", "browse(java.lang.String)")
                .putArray("arguments")
                .add(selector);
        return ask(request, null).valueStream().toList();
    }

    /** How many of the queue's messages are still in the store alone, where no selector or browser sees them. */
    public long notPagedIn(String queue) {
        return ask(
                        Json.object()
                                .put("type", "exec")
                                .put("mbean", queueBean(queue))
                                .put("operation", "cursorSize"),
                        null)
                .asLong();
    }

    /**
     * Tries the operation's bare name first, because Jolokia's policy would not recognise it with a signature, and so
     * would not be honoured. Newer brokers overload the operation, so the signature follows if the policy allowed the
     * name.
     */
    public void purge(String queue) {
        ObjectNode request = Json.object().put("type", "exec").put("mbean", queueBean(queue));
        int status = post(request.put("operation", "purge"), null)
                .json()
                .path("status")
                .asInt();
        if (status == FORBIDDEN) {
            throw new RefusedException("the policy of Jolokia at " + http.url()
                    + " forbids purging. Allow it in jolokia-access.xml, or take the messages with receive --all");
        }
        if (status != OK) {
            ask(request.put("operation", "purge()"), null);
        }
    }

    public boolean isPersistent() {
        return ask(reading(broker, "Persistent"), null).path("Persistent").asBoolean(true);
    }

    public boolean hasScheduler() {
        return ask(reading(broker, "JMSJobScheduler"), null).hasNonNull("JMSJobScheduler");
    }

    /**
     * The name of each scheduled job's queue or topic, by the job's id. The name is empty on a broker that is too old to
     * tell it, or whose policy denies the operation.
     */
    public Map<String, String> scheduledJobs() {
        String scheduler = broker + ",service=JobScheduler,name=JMS";
        ObjectNode request = Json.object().put("type", "exec").put("mbean", scheduler);
        request.put("operation", "getAllJobs(boolean)").putArray("arguments").add(true);
        JsonNode answer = post(request, null).json();
        JsonNode jobs = answer.path("status").asInt() == OK
                ? answer.path("value")
                : ask(reading(scheduler, "AllJobs"), null).path("AllJobs");
        Map<String, String> names = new HashMap<>();
        jobs.forEach(job -> names.put(
                job.path("jobId").asText(),
                requireNonNullElse(job.path("destinationName").textValue(), "")));
        return names;
    }

    String queueBean(String name) {
        return broker + ",destinationType=Queue,destinationName=" + namePart(name);
    }

    /** Escapes a name as the broker does inside an MBean name. */
    static String namePart(String name) {
        return name.replaceAll("[:,'\"]", "_")
                .replace("?", "&qe;")
                .replace("=", "&amp;")
                .replace("*", "&ast;");
    }

    static ObjectNode reading(String bean, String... attributes) {
        ObjectNode request = Json.object().put("type", "read").put("mbean", bean);
        Stream.of(attributes).forEach(request.putArray("attribute")::add);
        return request;
    }

    /** The answer's value, which is missing if no MBean has the name. */
    JsonNode ask(ObjectNode request, @Nullable Duration timeout) {
        WebResponse response = post(request, timeout);
        JsonNode answer = response.json();
        int status = answer.path("status").asInt();
        if (!answer.has("request") && !answer.has("error_type")) {
            throw new UnreachableException("what answers at " + http.url() + " is not Jolokia (HTTP "
                    + response.status() + "). Its address goes after --api");
        }
        if (status != OK
                && !(status == NO_SUCH_BEAN
                        && answer.path("error_type").asText().endsWith("InstanceNotFoundException"))) {
            throw new BrokerRefusedException(
                    "Jolokia at " + http.url(), answer.path("error").asText());
        }
        return answer.path("value");
    }

    private WebResponse post(ObjectNode request, @Nullable Duration timeout) {
        BrokerUrl url = http.url();
        HttpEndpoint.Effect effect = request.path("operation").asText().startsWith("purge")
                ? HttpEndpoint.Effect.ONCE
                : HttpEndpoint.Effect.NONE;
        WebResponse response = http.send(
                "Jolokia at " + url,
                new HttpEndpoint.Request(
                        "POST", url.path() + "/", Map.of("Origin", url.scheme() + "://localhost"), request, effect),
                timeout);
        if (response.status() == 401 || response.status() == FORBIDDEN) {
            throw new RefusedException("Jolokia at " + url + " refused the login or the request (HTTP "
                    + response.status() + "). Give the web console's login in --api");
        }
        return response;
    }
}
