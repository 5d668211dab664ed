package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import mqsh.broker.BrokerNode;
import mqsh.broker.DefinitionsExport;
import mqsh.broker.DefinitionsImport;
import mqsh.broker.error.BrokerException;
import mqsh.broker.service.BrokerLimits;
import mqsh.model.Definitions;
import mqsh.model.InvalidValueException;
import mqsh.server.net.BrokerLoop;

/**
 * Imports definitions, all or nothing. Another thread parses the document and tries it on a copy of the broker's
 * definitions. The broker then imports it in turns with its other work. Imports run one at a time, because each needs
 * such a copy.
 */
final class Imports {
    private final Consumer<String> notices;
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();

    Imports(Consumer<String> notices) {
        this.notices = notices;
    }

    /** {@code reading} runs on the other thread. */
    DeferredResponse answer(BrokerLoop loop, Supplier<Definitions> reading) {
        return new DeferredResponse(done -> {
            waiting.add(() -> begin(loop, reading, outcome -> {
                waiting.remove();
                done.accept(outcome);
                if (!waiting.isEmpty()) {
                    loop.broker().scheduler().awaitTurn(waiting.element());
                }
            }));
            if (waiting.size() == 1) {
                waiting.element().run();
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It fails only if the broker has stopped.
    private void begin(BrokerLoop loop, Supplier<Definitions> reading, Consumer<Supplier<HttpResponse>> done) {
        BrokerNode broker = loop.broker();
        BrokerLimits limits = broker.limits();
        Definitions present = DefinitionsExport.of(broker);
        CompletableFuture.supplyAsync(
                        () -> {
                            Definitions document = reading.get();
                            DefinitionsImport.rehearse(present, document, limits);
                            return document;
                        },
                        Imports::onOwnThread)
                .whenCompleteAsync(
                        (document, failure) -> {
                            if (!loop.isRunning()) {
                                return;
                            } else if (failure != null) {
                                done.accept(() -> {
                                    Throwable cause = failure.getCause();
                                    throw cause instanceof BrokerException || cause instanceof InvalidValueException
                                            ? (RuntimeException) cause
                                            : loop.report(failure);
                                });
                            } else {
                                DefinitionsImport.begin(
                                        broker,
                                        document,
                                        imported -> done.accept(() -> {
                                            imported.outcome().forEach(notices);
                                            return Routes.done();
                                        }));
                            }
                            loop.endBatchSoon();
                        },
                        loop.group());
    }

    private static void onOwnThread(Runnable work) {
        Thread thread = new Thread(work, "mqsh-import");
        thread.setDaemon(true);
        thread.start();
    }
}
