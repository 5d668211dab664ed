package mqsh.cli.driver.url;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.cli.error.UsageException;

/** ActiveMQ Classic's {@code failover:}, whose path is a list of URLs. */
public final class FailoverUrl {
    private static final Pattern MEMBER = Pattern.compile("(?i)(?:tcp|ssl|nio|auto)(?:\\+nio)?(?:\\+ssl)?://[^@]+");

    private FailoverUrl() {}

    /** All {@code tcp://} or all {@code ssl://}. Any other URL is its own only member. */
    public static List<BrokerUrl> members(BrokerUrl url) {
        if (!url.scheme().equals("failover")) {
            return List.of(url);
        }
        String list = url.path().replaceAll("^\\(|\\)(\\?.*)?$", "");
        List<String> texts = Stream.of(list.split(",(?=\\s*[\\w+]+://)", -1))
                .map(String::strip)
                .toList();
        if (!texts.stream().allMatch(MEMBER.asMatchPredicate())) {
            throw new UsageException(
                    "malformed URL. Write failover:(tcp://HOST:61616,tcp://OTHER:61616)?jms.userName=USER&jms.password=PASSWORD");
        }
        List<BrokerUrl> members = texts.stream().map(PastedUrl::parse).toList();
        if (members.stream().anyMatch(member -> member.scheme().startsWith("artemis"))) {
            throw new UsageException(
                    "failover: is for ActiveMQ Classic, and this URL has Artemis's parameters. Leave out 'failover:'");
        }
        if (members.stream().map(BrokerUrl::scheme).distinct().count() > 1) {
            throw new UsageException(
                    "the URL mixes ssl:// with tcp://, so a login could go out unencrypted. Keep one kind");
        }
        return members;
    }
}
