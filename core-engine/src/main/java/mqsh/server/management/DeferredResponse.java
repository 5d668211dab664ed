package mqsh.server.management;

import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A response that is not ready when its route returns. {@code work} gets a callback, and later calls it on the broker's
 * thread with a supplier of the response.
 */
final class DeferredResponse extends DefaultHttpResponse {
    private final Consumer<Consumer<Supplier<HttpResponse>>> work;

    DeferredResponse(Consumer<Consumer<Supplier<HttpResponse>>> work) {
        super(HttpVersion.HTTP_1_1, HttpResponseStatus.ACCEPTED);
        this.work = work;
    }

    void start(Consumer<Supplier<HttpResponse>> done) {
        work.accept(done);
    }
}
