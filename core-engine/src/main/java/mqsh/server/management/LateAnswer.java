package mqsh.server.management;

import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An answer that is not known when its route returns. {@code work} hands over what makes it, on the broker's thread. */
final class LateAnswer extends DefaultHttpResponse {
    private final Consumer<Consumer<Supplier<HttpResponse>>> work;

    LateAnswer(Consumer<Consumer<Supplier<HttpResponse>>> work) {
        super(HttpVersion.HTTP_1_1, HttpResponseStatus.ACCEPTED);
        this.work = work;
    }

    void start(Consumer<Supplier<HttpResponse>> done) {
        work.accept(done);
    }
}
