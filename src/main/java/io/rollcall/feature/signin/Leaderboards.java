package io.rollcall.feature.signin;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.NamedSets;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.sets.Bits;
import io.rollcall.feature.signin.Leaderboard.Leader;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.Bans;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.UserId;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Ranks an app's users by reading every calendar, so that sign-ins, imports and erasures have no index to keep up. */
@Singleton
final class Leaderboards {
    private static final Duration OLDEST = Duration.ofMinutes(1);
    /** A board is kept for this many times what it took to make. So a small app's is nearly always new. */
    private static final int KEPT_TIMES = 50;

    private static final int LEADERS_KEPT = 20_000;

    /** Every erasure changes the {@linkplain Revisions revision}, so no instance keeps an erased user on a board. */
    private record Question(
            String incarnation, String revision, Leaderboard.By by, LocalDate today, int limit, Audience.Names whom) {}

    private record Board(List<Leader> leaders, Ranking ranking, Instant asOf, Instant keptUntil) {}

    private final CalendarPages pages;
    private final SignIns signIns;
    private final Dictionary dictionary;
    private final SegmentExecutor segments;
    private final Audiences audiences;
    private final Bitmaps bitmaps;
    private final NamedSets namedSets;
    private final Bans bans;
    private final QueryExecutor queries;
    private final Revisions revisions;
    private final Clock clock;
    private final Cache<Question, CompletableFuture<Board>> boards = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(LEADERS_KEPT)
            .<Question, CompletableFuture<Board>>weigher((question, board) -> question.limit() + 100)
            .build();

    Leaderboards(
            CalendarPages pages,
            SignIns signIns,
            Dictionary dictionary,
            SegmentExecutor segments,
            Audiences audiences,
            Bitmaps bitmaps,
            NamedSets namedSets,
            Bans bans,
            QueryExecutor queries,
            Revisions revisions,
            Clock clock) {
        this.pages = pages;
        this.signIns = signIns;
        this.dictionary = dictionary;
        this.segments = segments;
        this.audiences = audiences;
        this.bitmaps = bitmaps;
        this.namedSets = namedSets;
        this.bans = bans;
        this.queries = queries;
        this.revisions = revisions;
        this.clock = clock;
    }

    Uni<Leaderboard> of(
            App app, Leaderboard.By by, int limit, Audience.Names whom, @Nullable UserId user, @Nullable ZoneId zone) {
        LocalDate today = SignInTime.today(app, zone, clock.instant());
        return revisions.current(app).chain(revision -> {
            var question = new Question(app.incarnation(), revision, by, today, limit, whom);
            return board(app, question)
                    .chain(board -> withoutNewlyBanned(app, question, board))
                    .chain(board -> user == null
                            ? Uni.createFrom().item(new Leaderboard(board.leaders(), null, board.asOf()))
                            : queries.run(() ->
                                    new Leaderboard(board.leaders(), own(app, question, board, user), board.asOf())));
        });
    }

    /** Callers share a board that is being made, and hold no thread meanwhile. It is finished even if they all leave. */
    private Uni<Board> board(App app, Question question) {
        CompletableFuture<Board> shared = boards.asMap()
                .compute(
                        question,
                        (key, kept) -> kept != null && serves(kept)
                                ? kept
                                : queries.run(() -> make(app, question)).subscribeAsCompletionStage());
        // A caller who leaves cancels only the copy.
        return Uni.createFrom().completionStage(shared.copy());
    }

    /** A ban takes a leader off at once, however long the board was to be kept. */
    private Uni<Board> withoutNewlyBanned(App app, Question question, Board board) {
        return Multi.createFrom()
                .iterable(board.leaders())
                .select()
                .when(leader -> isBanned(app, UserId.parse(leader.user())))
                .toUni()
                .chain(banned -> {
                    if (banned == null) {
                        return Uni.createFrom().item(board);
                    }
                    boards.invalidate(question);
                    return board(app, question);
                });
    }

    private Uni<Boolean> isBanned(App app, UserId user) {
        return app.settings().refuseBlacklisted()
                ? bans.isBanned(app, user)
                : Uni.createFrom().item(false);
    }

    private boolean serves(CompletableFuture<Board> board) {
        return !board.isDone()
                || (!board.isCompletedExceptionally()
                        && clock.instant().isBefore(board.join().keptUntil()));
    }

    /** Blocks. The value is read anew, so that it shows a sign-in that the user has just made. */
    private @Nullable Leader own(App app, Question question, Board board, UserId user) {
        if (!isAmong(app, question.whom(), user) || isBanned(app, user).await().indefinitely()) {
            return null;
        }
        LocalDate today = question.today();
        int value = question.by().of(signIns.attendance(app, user, today), today);
        return value == 0
                ? null
                : new Leader(user.text(), value, board.ranking().rankOf(value));
    }

    private boolean isAmong(App app, Audience.Names whom, UserId user) {
        if (whom.equals(Audience.Names.NONE)) {
            return true;
        }
        try (Audience audience = audiences.of(app, whom)) {
            return dictionary
                    .find(app, user)
                    .await()
                    .indefinitely()
                    .filter(at -> segments.inTurn(() -> !audience.filter(at.segment())
                            .apply(Bits.of(at.offset()))
                            .isEmpty()))
                    .isPresent();
        }
    }

    private Board make(App app, Question question) {
        Instant start = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        Ranking ranking = new Ranking(question.limit());
        try (Audience audience = audiences.of(app, question.whom())) {
            for (CalendarPages.Listed listed : pages.list(app).values()) {
                segments.inTurn(() -> rank(app, question, audience, listed, ranking));
            }
        }
        List<Leader> leaders = ranking.best().stream()
                .flatMap(placed ->
                        dictionary
                                .identify(app, placed.user().segment(), new int[] {
                                    placed.user().offset()
                                })
                                .stream()
                                .map(user -> new Leader(user.text(), placed.value(), ranking.rankOf(placed.value()))))
                .toList();
        Duration worth = Duration.between(start, clock.instant()).multipliedBy(KEPT_TIMES);
        return new Board(leaders, ranking, start, start.plus(worth.compareTo(OLDEST) < 0 ? worth : OLDEST));
    }

    private Ranking rank(App app, Question question, Audience audience, CalendarPages.Listed listed, Ranking ranking) {
        IntPredicate wanted = audience.everyone()
                ? offset -> true
                : audience.filter(listed.segment()).apply(listed.users())::contains;
        Bits banned = app.settings().refuseBlacklisted()
                ? on(app, "blacklist", listed).minus(on(app, "whitelist", listed))
                : Bits.empty();
        pages.read(app, listed, (days, offset) -> {
            if (wanted.test(offset) && !banned.contains(offset)) {
                ranking.add(listed.segment(), offset, question.by().of(days, question.today()));
            }
        });
        return ranking;
    }

    private Bits on(App app, String list, CalendarPages.Listed listed) {
        return bitmaps.union(app, namedSets.bitmaps(app, "list", list), listed.segment());
    }
}
