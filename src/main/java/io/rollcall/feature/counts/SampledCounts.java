package io.rollcall.feature.counts;

import io.rollcall.engine.model.Count;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.sample.Estimates;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Supplier;

/** Estimates the counts that Redis cannot give. */
@Singleton
record SampledCounts(Estimates estimates) {
    /** The counts of some windows in rising order: from Redis or, if that is down, from the sample. Blocks. */
    List<Count> orEstimated(CountQuestion question, List<Days> windows, int minDays, Supplier<List<Count>> fromRedis) {
        try {
            return fromRedis.get();
        } catch (RedisDown down) {
            // Only Redis knows who has a flag or is in an audience, and which values a tag has.
            if (!question.whom().equals(Audience.Names.NONE) || question.by() != null) {
                throw down;
            }
            return estimates.of(question.app(), question.filter(), windows, minDays);
        }
    }
}
