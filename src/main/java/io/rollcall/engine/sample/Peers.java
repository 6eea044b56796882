package io.rollcall.engine.sample;

import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.fleet.Roster;
import io.rollcall.engine.journal.Instance;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.InstanceSettings;
import io.rollcall.platform.http.auth.PeerToken;
import io.smallrye.common.net.HostName;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.HostAndPort;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Asks the other instances for their part of the sample, and tells them of this one if Redis cannot. Methods block. */
@Startup
@Singleton
final class Peers {
    private static final Logger LOG = Logger.getLogger(Peers.class);

    record Answer(InetSocketAddress address, String instance, Excerpt excerpt) {}

    private final List<InetSocketAddress> names;
    private final PeerToken token;
    private final Roster roster;
    private final Instance self;
    private final long deadlineMillis;
    private final HttpClient http;

    Peers(
            InstanceSettings instance,
            SampleSettings settings,
            PeerToken token,
            Roster roster,
            Instance self,
            Vertx vertx) {
        this.roster = roster;
        this.self = self;
        this.token = token;
        names = instance.peers().orElse(List.of()).stream().map(Peers::parse).toList();
        deadlineMillis = settings.peerDeadline().toMillis();
        // Calls are rare, and a kept connection may be to a process that has died since.
        http = vertx.createHttpClient(
                new HttpClientOptions().setKeepAlive(false).setConnectTimeout((int) deadlineMillis));
    }

    /** Every address that the names have just now, this instance's among them. */
    List<InetSocketAddress> addresses() {
        return names.stream().flatMap(Peers::resolve).distinct().toList();
    }

    /** The answers of those that give one in time. */
    List<Answer> ask(List<InetSocketAddress> addresses, SampleQuery question) {
        List<Future<Answer>> answers =
                addresses.stream().map(address -> ask(address, question)).toList();
        Future.join(answers)
                .otherwiseEmpty()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        return answers.stream().filter(Future::succeeded).map(Future::result).toList();
    }

    /** Or they would take their counts for exact, should this instance die with events before it reaches Redis. */
    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void introduce() {
        if (!roster.hasReported()) {
            String uri = "/v1/peer/started?id=%s&host=%s".formatted(self.id(), App.escape(HostName.getHostName()));
            addresses()
                    .forEach(address -> send(HttpMethod.POST, address, uri)
                            .onFailure(failure ->
                                    LOG.debugf("The peer at %s was not told of this one: %s", address, failure)));
        }
    }

    private Future<Answer> ask(InetSocketAddress address, SampleQuery question) {
        return send(HttpMethod.GET, address, question.uri())
                .map(Excerpt.Signed::read)
                .timeout(deadlineMillis, TimeUnit.MILLISECONDS)
                .map(signed -> new Answer(address, signed.instance(), signed.excerpt()))
                .onFailure(failure -> LOG.debugf("The peer at %s gave no sample: %s", address, failure));
    }

    private Future<byte[]> send(HttpMethod method, InetSocketAddress address, String uri) {
        RequestOptions request = new RequestOptions()
                .setMethod(method)
                .setHost(address.getAddress().getHostAddress())
                .setPort(address.getPort())
                .setURI(uri)
                .putHeader(HttpHeaders.AUTHORIZATION, token.authorization())
                .setIdleTimeout(deadlineMillis);
        return http.request(request)
                .compose(open -> open.send()
                        .expecting(HttpResponseExpectation.SC_SUCCESS)
                        .compose(HttpClientResponse::body))
                .map(Buffer::getBytes);
    }

    private static Stream<InetSocketAddress> resolve(InetSocketAddress name) {
        try {
            return Arrays.stream(InetAddress.getAllByName(name.getHostString()))
                    .map(address -> new InetSocketAddress(address, name.getPort()));
        } catch (UnknownHostException e) {
            LOG.debugf("The peer %s has no address", name.getHostString());
            return Stream.empty();
        }
    }

    private static InetSocketAddress parse(String peer) {
        HostAndPort name = HostAndPort.parseAuthority(peer.strip(), -1);
        if (name == null || name.port() < 0) {
            throw new ConfigurationException(
                    "ROLLCALL_PEERS has \"%s\"; write each instance as host:port".formatted(peer));
        }
        return InetSocketAddress.createUnresolved(name.host(), name.port());
    }
}
