package mqsh.cli.driver.ajax;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collection;
import java.util.UUID;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.error.Causes;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Json;
import mqsh.cli.support.PrivateFiles;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import mqsh.model.Utf8;

/** Messages that a servlet has taken from a queue and that went nowhere. Sent back, they would be mere bodies. */
record UndeliveredMessages(Environment environment, ReadRequest request) {
    /** To a file that {@code replay} reads, which is named in a notice. */
    void save(Collection<Message> messages) {
        Path file = environment.stateDirectory().resolve("taken-" + UUID.randomUUID() + ".jsonl");
        StringBuilder lines = new StringBuilder();
        for (Message message : messages) {
            String text = Utf8.decodeOrNull(message.body());
            lines.append(Json.object()
                            .put("queue", request.from().name())
                            .put(
                                    text == null ? "body_base64" : "body",
                                    text == null ? Base64.getEncoder().encodeToString(message.body()) : text))
                    .append('\n');
        }
        String taken = "the servlet had taken " + Words.messages(messages.size()) + " more from " + request.from();
        try {
            PrivateFiles.replace(file, lines.toString());
            request.notices()
                    .accept(taken + ". To send their bodies again: mqsh replay " + Words.shellWord(file.toString()));
        } catch (IOException e) {
            request.notices().accept(taken + ", which cannot be saved (" + Causes.reason(e) + "):\n" + lines);
        }
    }
}
