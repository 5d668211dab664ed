package mqsh.server.management;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import mqsh.model.InvalidValueException;
import mqsh.schedule.Scheduler;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.SocketEnds;

/**
 * Makes and sends a {@link JsonSteps} in turns with the broker's other work. A long response is sent in parts, and each
 * part is made only after the one before is written to the socket, so the whole text is never in memory.
 */
final class ChunkedResponse {
    private static final int PART_BYTES = 256 << 10;
    private static final int UNITS_PER_STEP = 4;
    private static final int BYTES_PER_ITEM = 80;

    private final HttpCall call;
    private final BrokerLoop loop;
    private final JsonSteps json;
    private final ByteArrayOutputStream part = new ByteArrayOutputStream();
    private final JsonGenerator out;
    private boolean begun;

    ChunkedResponse(HttpCall call, JsonSteps json) {
        this.call = call;
        this.loop = call.loop();
        this.json = json;
        this.out = Responses.generator(part);
    }

    void start() {
        call.hold(json.items() * BYTES_PER_ITEM);
        awaitTurn();
    }

    private void awaitTurn() {
        if (loop.isRunning() && call.ends().channel().isActive()) {
            loop.broker().scheduler().awaitTurn(this::takeTurn);
            loop.endBatchSoon();
        }
    }

    private void takeTurn() {
        try {
            work(loop.broker().scheduler());
        } catch (InvalidValueException refusal) {
            fail(HttpResponseStatus.BAD_REQUEST, refusal.getMessage());
        } catch (IOException | RuntimeException fault) {
            fail(HttpResponseStatus.INTERNAL_SERVER_ERROR, loop.report(fault).replyText());
        }
    }

    private void work(Scheduler scheduler) throws IOException {
        while (json.advance(out)) {
            scheduler.spend(UNITS_PER_STEP);
            if (part.size() >= PART_BYTES) {
                begun = true;
                call.respondInPart(Responses.describe(json, Responses.JSON_TYPE), drain(), this::awaitTurn);
                return;
            } else if (scheduler.turnIsOver()) {
                awaitTurn();
                return;
            }
        }
        out.close();
        if (begun) {
            call.endResponse(drain());
        } else {
            call.respond(Responses.of(HttpResponseStatus.OK, Responses.JSON_TYPE, drain()));
        }
    }

    private byte[] drain() {
        byte[] bytes = part.toByteArray();
        part.reset();
        return bytes;
    }

    /**
     * After the first part, closing the connection is the only way to tell the client that the response is incomplete.
     */
    private void fail(HttpResponseStatus status, String reason) {
        if (begun) {
            SocketEnds.drop(call.ends().channel());
        } else {
            call.respond(Responses.error(status, reason));
        }
    }
}
