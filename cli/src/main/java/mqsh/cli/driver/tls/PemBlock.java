package mqsh.cli.driver.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.support.TextInput;
import org.jspecify.annotations.Nullable;

/**
 * What stands between a BEGIN line and its END.
 *
 * @param encryption the DEK-Info header of a key in OpenSSL's traditional form
 */
record PemBlock(String label, @Nullable String encryption, String base64) {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]++)-----(.*?)-----END \\1-----", Pattern.DOTALL);
    private static final Pattern ENCRYPTION = Pattern.compile("DEK-Info:\\s*+(\\S++)");

    static List<PemBlock> allIn(byte[] file) throws IOException {
        String text =
                new String(TextInput.asUtf8(new ByteArrayInputStream(file)).readAllBytes(), ISO_8859_1);
        return BLOCK.matcher(text)
                .results()
                .map(block -> {
                    Matcher header = ENCRYPTION.matcher(block.group(2));
                    return header.find()
                            ? new PemBlock(
                                    block.group(1),
                                    header.group(1),
                                    block.group(2).substring(header.end()))
                            : new PemBlock(block.group(1), null, block.group(2));
                })
                .toList();
    }

    byte[] bytes() {
        return Base64.getMimeDecoder().decode(base64);
    }

    boolean isEncrypted() {
        return encryption != null || label.startsWith("ENCRYPTED");
    }
}
