package mqsh.server.amqp1;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.amqp1.Addresses;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.broker.session.Client;
import mqsh.broker.vhost.Bindings;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.entity.Binding;

/** The management link's bindings. A client removes one by the location that a listing gave it. */
record ManagedBindings(Client client) {
    private static final int MAX_SPELLINGS = 64;
    private static final Pattern LOCATION = Pattern.compile("src=([^;]+);dst([eq])=([^;]+);key=([^;]*);args=([\\w-]*)");

    ManagementOperations.Answer add(FieldTable given) {
        DefinitionFields fields = new DefinitionFields(given);
        boolean toExchange = given.get("destination_queue") == null;
        client.declarations()
                .bind(new Binding(
                        fields.text("source"),
                        fields.text(toExchange ? "destination_exchange" : "destination_queue"),
                        toExchange,
                        fields.text("binding_key", ""),
                        fields.table("arguments")));
        return ManagementOperations.Answer.DONE;
    }

    ManagementOperations.Answer list(String query) {
        FieldTable.Builder given = FieldTable.builder();
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            given.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        DefinitionFields fields = new DefinitionFields(given.build());
        boolean toExchange = given.build().get("dste") != null;
        return new ManagementOperations.Answer(
                200,
                Encoded.list(
                        alike(
                                        fields.text("src"),
                                        fields.text(toExchange ? "dste" : "dstq"),
                                        toExchange,
                                        fields.text("key"))
                                .stream()
                                .flatMap(binding -> integerWidthVariants(binding.arguments()).stream()
                                        .map(arguments -> described(binding, arguments)))
                                .toList()));
    }

    ManagementOperations.Answer remove(String location) {
        Matcher parts = LOCATION.matcher(location);
        if (!parts.matches()) {
            return ManagementOperations.Answer.error(400, "bad binding path segment '" + location + "'");
        }
        alike(
                        Addresses.decode(parts.group(1)),
                        Addresses.decode(parts.group(3)),
                        parts.group(2).equals("e"),
                        Addresses.decode(parts.group(4)))
                .stream()
                .filter(binding -> digest(binding).equals(parts.group(5)))
                .forEach(client.declarations()::unbind);
        return ManagementOperations.Answer.DONE;
    }

    /** The bindings with these ends and this key. They differ only in their arguments. */
    private List<Binding> alike(String source, String destination, boolean toExchange, String key) {
        client.declarations().checkBindable(new Binding(source, destination, toExchange, key, FieldTable.EMPTY));
        Bindings bindings = client.vhost().bindings();
        return (toExchange ? bindings.toExchange(destination) : bindings.toQueue(destination))
                .stream()
                        .filter(binding -> binding.source().equals(source)
                                && binding.routingKey().equals(key))
                        .toList();
    }

    /**
     * The broker keeps a binding's integers as longs, and a client looks for the width that it gave. So a binding is
     * listed once for each way to write them as ints and longs, always with the same location.
     */
    private static List<FieldTable> integerWidthVariants(FieldTable arguments) {
        List<FieldTable> integerWidthVariants = new ArrayList<>(List.of(arguments));
        arguments.entries().forEach((name, value) -> {
            if (value instanceof FieldValue.Integral number
                    && number.value() == (int) number.value()
                    && integerWidthVariants.size() < MAX_SPELLINGS) {
                FieldValue narrow = new FieldValue.Integral(FieldType.INT, number.value());
                List.copyOf(integerWidthVariants).forEach(wide -> integerWidthVariants.add(wide.with(name, narrow)));
            }
        });
        return integerWidthVariants;
    }

    private static Encoded described(Binding binding, FieldTable arguments) {
        String location = "/bindings/src=" + Addresses.encode(binding.source()) + ";dst"
                + binding.destinationType().charAt(0) + "=" + Addresses.encode(binding.destination()) + ";key="
                + Addresses.encode(binding.routingKey()) + ";args=" + digest(binding);
        List<Encoded> map = new ArrayList<>();
        Stream.of(
                        "source",
                        binding.source(),
                        "destination_" + binding.destinationType(),
                        binding.destination(),
                        "binding_key",
                        binding.routingKey(),
                        "location",
                        location,
                        "arguments")
                .forEach(text -> map.add(Encoded.string(text)));
        map.add(FieldValues.fromTable(arguments, Encoded::string));
        return Encoded.map(map);
    }

    private static String digest(Binding binding) {
        return binding.arguments().isEmpty()
                ? ""
                : UUID.nameUUIDFromBytes(
                                new FieldWriter().table(binding.arguments()).toBytes())
                        .toString();
    }
}
