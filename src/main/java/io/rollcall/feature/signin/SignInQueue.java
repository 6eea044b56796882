package io.rollcall.feature.signin;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Topology;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/**
 * Lets concurrent sign-ins share round trips. One that finds its lane idle goes at once; those that arrive while a
 * round is in flight go together in the next.
 *
 * <p>The events' queue cannot carry them: it journals what it takes and drops repeats, and each sign-in needs Redis's answer.
 */
@Singleton
final class SignInQueue {
    private static final Script SIGN_IN = Script.irreplaceable("feature/signin/sign-in.lua");
    private static final int MAX_IN_A_SCRIPT = 48;
    private static final int SCRIPTS_IN_A_ROUND = 8;

    /** What a sign-in fails with, before anything is written, if its app is no longer as its caller read it. */
    static final class AppChanged extends RuntimeException {
        AppChanged() {
            super(null, null, false, false);
        }
    }

    private record Waiting(
            App app, Address user, SignInTime when, String ticket, UniEmitter<? super Response> caller) {}

    private final RedisCalls calls;
    private final Topology topology;
    private final Apps apps;
    private final StoreVersion version;
    private final List<LaneQueue> lanes = new ArrayList<>();
    private final Semaphore room;

    SignInQueue(RedisCalls calls, Topology topology, Apps apps, StoreVersion version, SignInSettings settings) {
        this.apps = apps;
        this.version = version;
        this.calls = calls;
        this.topology = topology;
        room = new Semaphore(settings.waiting());
        for (int number = 0; number < topology.lanes(); number++) {
            lanes.add(new LaneQueue(number));
        }
    }

    /** The script's answer to one sign-in, once a replica has it. */
    Uni<Response> send(App app, Address user, SignInTime when, String ticket) {
        LaneQueue lane = lanes.get(topology.laneOf(user.partition()));
        return Uni.createFrom().emitter(caller -> {
            if (!room.tryAcquire()) {
                caller.fail(new Busy("too many sign-ins are waiting for Redis; send this one again shortly"));
            } else if (lane.join(new Waiting(app, user, when, ticket, caller))) {
                lane.sendRound();
            }
        });
    }

    /** The script only runs at the revision for which the apps were last read. */
    private Future<Response> run(LaneQueue lane, List<Waiting> batch) {
        String revision = lane.revision;
        if (!batch.stream().allMatch(next -> apps.cached(next.app().name()).equals(Optional.of(next.app())))) {
            return Future.failedFuture(new AppChanged());
        }
        Call call = SIGN_IN.on(lane.number)
                .arg(Revisions.laneKey(lane.number))
                .arg(revision)
                .arg(version.current() ? 1 : 0);
        for (Waiting next : batch) {
            int partition = next.user().partition();
            call.arg(next.app().prefix(partition))
                    .arg(partition)
                    .arg(next.user().token())
                    .arg(next.when().pack())
                    .arg(next.when().isMakeUp() ? 1 : 0)
                    .arg(Objects.toString(next.app().settings().makeUpsPerMonth(), ""))
                    .arg(next.ticket());
        }
        return calls.submit(call)
                .compose(reply -> reply.type() == ResponseType.MULTI
                        ? Future.succeededFuture(reply)
                        : Future.fromCompletionStage(apps.reload().subscribeAsCompletionStage())
                                .compose(loaded -> {
                                    lane.revision = reply.toString();
                                    return run(lane, batch);
                                }));
    }

    private void answer(int lane, List<Waiting> batch, Future<Response> reply) {
        Uni<Void> kept =
                reply.succeeded() ? calls.replicated(lane) : Uni.createFrom().failure(reply.cause());
        kept.eventually(() -> room.release(batch.size()))
                .subscribe()
                .with(
                        done -> {
                            for (int i = 0; i < batch.size(); i++) {
                                Response own = reply.result().get(i);
                                if (own != null && own.type() == ResponseType.NUMBER) {
                                    batch.get(i)
                                            .caller()
                                            .fail(
                                                    own.toInteger() == 0
                                                            ? Dictionary.notAtHome()
                                                            : pastQuota(
                                                                    batch.get(i).app()));
                                } else {
                                    batch.get(i).caller().complete(own);
                                }
                            }
                        },
                        failure -> batch.forEach(waiting -> waiting.caller().fail(failure)));
    }

    private static Conflict pastQuota(App app) {
        return new Conflict("this user has no make-up left this month, since the app's makeUpsPerMonth is %d"
                .formatted(app.settings().makeUpsPerMonth()));
    }

    private final class LaneQueue {
        private final int number;
        private final Queue<Waiting> queue = new ArrayDeque<>();
        private boolean inFlight;
        private volatile String revision = "";

        LaneQueue(int number) {
            this.number = number;
        }

        /** Whether the lane was idle, so that the caller must start a round. */
        synchronized boolean join(Waiting waiting) {
            queue.add(waiting);
            boolean idle = !inFlight;
            inFlight = true;
            return idle;
        }

        void sendRound() {
            List<List<Waiting>> batches = takeRound();
            if (batches.isEmpty()) {
                return;
            }
            List<Future<Response>> replies =
                    batches.stream().map(batch -> run(this, batch)).toList();
            Future.join(replies).onComplete(ended -> {
                // Redis works on the next round while this one is answered.
                sendRound();
                for (int i = 0; i < batches.size(); i++) {
                    answer(number, batches.get(i), replies.get(i));
                }
            });
        }

        private synchronized List<List<Waiting>> takeRound() {
            List<List<Waiting>> batches = new ArrayList<>();
            while (!queue.isEmpty() && batches.size() < SCRIPTS_IN_A_ROUND) {
                batches.add(Stream.generate(queue::remove)
                        .limit(Math.min(queue.size(), MAX_IN_A_SCRIPT))
                        .toList());
            }
            inFlight = !batches.isEmpty();
            return batches;
        }
    }
}
