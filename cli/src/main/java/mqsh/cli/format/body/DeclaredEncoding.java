package mqsh.cli.format.body;

import static java.util.Objects.requireNonNullElse;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** What a message's properties and headers say of its body. */
final class DeclaredEncoding {
    /** Where Spring Cloud Stream, NServiceBus, Rebus and bridges from HTTP put the content type. */
    private static final List<String> TYPE_HEADERS =
            List.of("contentType", "NServiceBus.ContentType", "rbs2-content-type", "content-type", "Content-Type");

    /** The headers in which Celery and Rebus name a compression. */
    private static final List<String> COMPRESSION_HEADERS = List.of("compression", "rbs2-content-encoding");

    private final MessageProperties properties;

    DeclaredEncoding(MessageProperties properties) {
        this.properties = properties;
    }

    /** The declared compressions, in the order in which they were applied. */
    List<Compression> compressions() {
        List<Compression> compressions = new ArrayList<>();
        for (String word : words(properties.text(Property.CONTENT_ENCODING))) {
            Compression.named(word).ifPresent(compressions::add);
        }
        return compressions.isEmpty()
                ? Compression.named(header(COMPRESSION_HEADERS)).map(List::of).orElse(List.of())
                : compressions;
    }

    /** The last word of the media type: {@code json} for {@code application/vnd.shop+json}. */
    String syntax() {
        String type = contentType().split(";", -1)[0].strip();
        int start = Math.max(Math.max(type.lastIndexOf('/'), type.lastIndexOf('+')), type.lastIndexOf('.'));
        return type.substring(type.startsWith("x-", start + 1) ? start + 3 : start + 1);
    }

    /** The format's name, if it is one that cannot be read without a schema. */
    @Nullable
    String schemaFormat() {
        String syntax = syntax();
        if (syntax.equals("protobuf") || syntax.equals("proto")) {
            return "Protobuf";
        }
        return syntax.equals("avro") || contentType().startsWith("avro/binary") ? "Avro" : null;
    }

    /**
     * The declared character set, from the content type or else the content encoding, where Spring and Celery put it.
     */
    @Nullable
    Charset charset() {
        String type = contentType();
        int parameter = type.indexOf("charset=");
        String names = parameter < 0
                ? properties.text(Property.CONTENT_ENCODING)
                : type.substring(parameter + "charset=".length());
        for (String word : words(names)) {
            // Words that are known not to be character sets are skipped, because a failed look-up searches the class
            // path.
            Charset charset =
                    word.equals("binary") || Compression.named(word).isPresent() ? null : StrictText.charset(word);
            if (charset != null) {
                return charset;
            }
        }
        return null;
    }

    private String contentType() {
        String type = properties.text(Property.CONTENT_TYPE);
        return type == null ? header(TYPE_HEADERS) : type.toLowerCase(Locale.ROOT);
    }

    private String header(List<String> names) {
        for (String name : names) {
            if (properties.header(name) instanceof FieldValue.Text text) {
                return text.value().toLowerCase(Locale.ROOT);
            }
        }
        return "";
    }

    private static List<String> words(@Nullable String text) {
        List<String> words = new ArrayList<>();
        StringTokenizer tokens = new StringTokenizer(requireNonNullElse(text, ""), ",:; \"");
        while (tokens.hasMoreTokens()) {
            words.add(tokens.nextToken().toLowerCase(Locale.ROOT));
        }
        return words;
    }
}
