package io.rollcall.engine.fleet;

import io.quarkus.runtime.annotations.RegisterForReflection;

/**
 * An instance, as it last reported itself.
 *
 * @param host the name of its machine or pod
 * @param reportedAt in epoch milliseconds, by Redis's clock
 * @param drained whether it then found all its events in the Redis servers that are the masters now
 * @param backlog how many events Redis then lacked
 * @param format that of the store which it writes; version 1 says none, which is 0
 */
@RegisterForReflection
public record Member(String id, String host, long reportedAt, boolean drained, long backlog, int format) {}
