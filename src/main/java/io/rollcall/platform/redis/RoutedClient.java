package io.rollcall.platform.redis;

import io.quarkus.redis.datasource.ReactiveRedisDataSource;
import io.quarkus.redis.runtime.datasource.ReactiveRedisDataSourceImpl;
import io.vertx.core.Future;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.redis.client.RedisAPI;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.impl.RequestImpl;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Alternative;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.Typed;
import jakarta.inject.Singleton;
import java.util.List;

/** Puts Quarkus's typed command groups on top of {@link RedisCalls}, so that they are pipelined and never hang. */
@Singleton
@Typed(RoutedClient.class)
record RoutedClient(RedisCalls calls) implements Redis {
    @Produces
    @Singleton
    @Alternative
    @Priority(1)
    ReactiveRedisDataSource dataSource(Vertx vertx) {
        var client = io.vertx.mutiny.redis.client.Redis.newInstance(this);
        return new ReactiveRedisDataSourceImpl(vertx, client, RedisAPI.api(client));
    }

    @Override
    public Future<Response> send(Request request) {
        List<byte[]> keys = ((RequestImpl) request).keys();
        int partition = keys.isEmpty() ? Partitions.HOME : Partitions.ofKey(keys.get(0));
        return calls.submit(new Call(request.command().toString(), partition, request, null));
    }

    @Override
    public Future<List<Response>> batch(List<Request> requests) {
        return Future.all(requests.stream().map(this::send).toList()).map(all -> all.<Response>list());
    }

    @Override
    public Future<RedisConnection> connect() {
        return Future.failedFuture(new UnsupportedOperationException("Connections are shared; use a script"));
    }

    @Override
    public void close() {
        // Topology owns the connections.
    }
}
