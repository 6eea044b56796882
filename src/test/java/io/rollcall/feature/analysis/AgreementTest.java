package io.rollcall.feature.analysis;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.feature.analysis.Oracle.Filter;
import io.rollcall.feature.analysis.RandomLog.Ids;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dtest.seed=N} and {@code -Dtest.rounds=N} ask other questions, and more of them. */
@QuarkusTest
class AgreementTest {
    private static final LocalDate FIRST = LocalDate.of(2023, 12, 9);
    private static final long SEED = Long.getLong("test.seed", 1);

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "DICTIONARY"})
    void randomTablesAndExpressionsAgreeWithPlainSets(Ids ids) {
        var app = TestApp.create("{\"keepEvents\": %s}".formatted(ids == Ids.DICTIONARY));
        var random = new Random(SEED + ids.name().hashCode());
        Oracle oracle = RandomLog.fill(app, ids, FIRST, 70, random);
        RandomLog.flag(app, oracle, random);

        for (int round = Integer.getInteger("test.rounds", 1); round > 0; round--) {
            new Examiner(app, oracle, FIRST, 70, random).everything();
        }
    }

    @Test
    void tableWiderThanWhatASegmentKeepsInMemoryAgrees() {
        var app = TestApp.create();
        LocalDate last = FIRST.plusDays(139);
        Oracle oracle = RandomLog.fill(app, Ids.MIXED, FIRST, 140, new Random(SEED));

        for (String mode : List.of("on", "onOrAfter", "every")) {
            List<Map<String, Object>> cohorts = ok(app.get(
                            "retention?from={from}&to={to}&periods=120&cohort=active&mode={mode}",
                            FIRST.toString(),
                            last.toString(),
                            mode))
                    .path("cohorts");

            assertEquals(
                    oracle.retention(Filter.NONE, Filter.NONE, Filter.NONE, FIRST, last, "day", 120, "active", mode),
                    cohorts.stream()
                            .map(row -> List.of(row.get("from"), row.get("size"), row.get("retained")))
                            .toList());
        }
    }
}
