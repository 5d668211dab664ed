package mqsh.cli.driver;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@link DriverOption}s that the user gave. */
public record DriverOptions(Map<DriverOption, List<String>> given) {
    public static final DriverOptions NONE = new DriverOptions(Map.of());

    public boolean has(DriverOption option) {
        return given.containsKey(option);
    }

    public List<String> all(DriverOption option) {
        return given.getOrDefault(option, List.of());
    }

    public Optional<String> value(DriverOption option) {
        return all(option).stream().reduce((earlier, later) -> later);
    }

    public DriverOptions in(DriverOption.Scope scope) {
        Map<DriverOption, List<String>> kept = new HashMap<>();
        for (var option : given.entrySet()) {
            if (option.getKey().scope() == scope) {
                kept.put(option.getKey(), option.getValue());
            }
        }
        return new DriverOptions(kept);
    }

    /** These, and the options of {@code defaults} that are not among them. */
    public DriverOptions over(DriverOptions defaults) {
        Map<DriverOption, List<String>> merged = new HashMap<>(defaults.given);
        merged.putAll(given);
        return new DriverOptions(merged);
    }

    public void requireUnderstood(Driver driver, Broker broker) {
        for (DriverOption option : given.keySet()) {
            if (!driver.options().contains(option)) {
                throw broker.cannot("use " + option.flag() + ", which is for another kind of broker. "
                        + (option == DriverOption.SELECTOR ? "Filter with --where instead" : "Leave it out"));
            }
        }
    }
}
