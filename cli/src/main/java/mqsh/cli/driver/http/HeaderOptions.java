package mqsh.cli.driver.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UsageException;

/** Headers that the user adds to a connection. They carry tokens, so no error repeats a value. */
public final class HeaderOptions {
    private HeaderOptions() {}

    /** Each is {@code name=value}, or {@code Name: value} as curl takes it. */
    public static Map<String, String> parse(Target target, DriverOption option) {
        return parse(target.options(), option);
    }

    public static Map<String, String> parse(DriverOptions options, DriverOption option) {
        Map<String, String> headers = option == DriverOption.HTTP_HEADER
                ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER)
                : new LinkedHashMap<>();
        for (String given : options.all(option)) {
            String[] parts = given.split("=|:\\s*", 2);
            if (parts.length < 2 || parts[0].isBlank() || given.chars().anyMatch(Character::isISOControl)) {
                throw new UsageException(option.flag() + " takes NAME=VALUE, on one line");
            }
            String name = parts[0].strip();
            if (!headers.computeIfAbsent(name, unused -> parts[1]).equals(parts[1])) {
                throw new UsageException(option.flag() + " is given twice for one name. Join the values, or keep one");
            }
        }
        return headers;
    }

    /** The {@code --http-header} headers, and basic authentication from the URL unless they have their own. */
    public static Map<String, String> forHttp(Target target) {
        Map<String, String> headers = givenForHttp(target);
        addLogin(target.url(), headers);
        return headers;
    }

    /** The {@code --http-header} headers alone, in a map that ignores the case of names. */
    public static Map<String, String> givenForHttp(Target target) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(parse(target, DriverOption.HTTP_HEADER));
        headers.forEach((name, value) -> {
            try {
                HttpRequest.newBuilder().header(name, value);
            } catch (IllegalArgumentException e) {
                throw new UsageException("--http-header cannot set '" + name.split(" ", 2)[0]
                        + "': HTTP does not allow that name or its value, or sets it by itself");
            }
        });
        return headers;
    }

    public static void addLogin(BrokerUrl url, Map<String, String> headers) {
        if (url.user() != null) {
            String login = url.user() + ":" + requireNonNullElse(url.password(), "");
            headers.putIfAbsent("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
    }
}
