package io.rollcall.feature.backup;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.time.Days;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;

/**
 * One record of a backup file: see {@code docs/changing/storage.md}. A file may come from anywhere, so each record
 * refuses, with an {@link IllegalArgumentException}, what no app could have held.
 */
sealed interface Part {
    /** The most byte strings in one record, which is also the most that one call to Redis takes. */
    int MAX_VALUES = 1024;

    /**
     * The first record.
     *
     * @param exact whether Redis had every acknowledged event when the backup began
     * @param home the app's, on which its users' positions depend
     */
    record Header(String app, Instant takenAt, boolean exact, int home, AppSettings settings) implements Part {
        public Header {
            requirePartition(home);
        }
    }

    /**
     * Some rows of one segment of a day.
     *
     * @param singleTags whether some of its events were stored a tag at a time
     */
    record DayRows(LocalDate day, int segment, boolean singleTags, boolean archived, Piece piece) implements Part {
        public DayRows {
            require(Days.ALL.contains(day) || (day.equals(Days.BEFORE_ALL) && !archived), "a day out of range");
            require(Position.isPossible(segment), "a segment out of range");
            require(
                    !(piece instanceof Crowd crowd) || crowd.users().last() < Position.SEGMENT_BITS,
                    "a user beyond the end of a segment");
        }
    }

    /** Some kept events of one segment of a day, as many as make a block. */
    record KeptEvents(LocalDate day, int segment, boolean archived, List<Group> groups) implements Part {
        public KeptEvents {
            require(Days.ALL.contains(day) && Position.isPossible(segment), "a day or segment out of range");
        }
    }

    /** Says that a segment of a day had events which are not kept, though its rows may be marked so. */
    record KeptLoss(LocalDate day, int segment) implements Part {
        public KeptLoss {
            require(Days.ALL.contains(day) && Position.isPossible(segment), "a day or segment out of range");
        }
    }

    /** The last day of a segment that {@code keepDays} has deleted. */
    record Expired(LocalDate day, int segment) implements Part {
        public Expired {
            require(Days.ALL.contains(day) && Position.isPossible(segment), "a day or segment out of range");
        }
    }

    /** In version 1 alone: a segment of a day of one event name and at most one tag. */
    record Day(String activity, LocalDate day, int segment, Bits users) implements Part {
        public Day {
            require(
                    Combination.parse(activity).key().equals(activity.replaceFirst("^all", "unnamed")),
                    "a misspelt activity");
            require(Days.ALL.contains(day), "a day out of range");
            require(Position.isPossible(segment), "a segment out of range");
            require(users.last() < Position.SEGMENT_BITS, "a user beyond the end of a segment");
        }
    }

    /**
     * A string, some members of a set, or some fields of a hash, each followed by its value. No values remove the key.
     *
     * @param name what follows the app's prefix
     * @param expiresAt in epoch milliseconds, or 0
     */
    record Key(int partition, String name, long expiresAt, List<byte[]> values) implements Part {
        public Key {
            requirePartition(partition);
            require(expiresAt >= 0, "an expiry before 1970");
            KeyKind kind = KeyKind.of(name)
                    .filter(KeyKind::copied)
                    .orElseThrow(() -> new IllegalArgumentException("the unknown key " + quote(name)));
            require(kind.holds(values), "something under the key " + quote(name) + " that does not belong there");
        }

        KeyKind kind() {
            return KeyKind.of(name).orElseThrow();
        }
    }

    /**
     * Some of a partition's dictionary.
     *
     * @param count how many positions the partition has given out, to erased users too
     */
    record Ids(int partition, int count, List<Id> ids) implements Part {
        /** Stands for a partition where the dictionary is the app's home. */
        static final int HOME = Partitions.COUNT;

        record Id(UserId user, int position) {}

        /** The first segment of the dictionary that a partition, or {@link #HOME}, stands for. */
        static int segment(App app, int dictionary) {
            return dictionary == HOME ? Position.homeSegment(app) : Position.FIRST_HASHED_SEGMENT + dictionary;
        }

        public Ids {
            requirePartition(partition == HOME ? Partitions.HOME : partition);
            require(partition != HOME || count <= Position.SEGMENT_BITS, "a home that is too large");
            require(count > 0, "a dictionary with no positions");
            for (Id id : ids) {
                require(id.position() >= 0 && id.position() < count, "a position that was never given out");
            }
        }
    }

    /** In version 1 alone: a file of the archive, which is checked when it is read. */
    @SuppressWarnings("ArrayRecordComponent") // It is only passed on.
    record Archived(ByteBuffer content) implements Part {}

    /** The last record, without which a file is not whole. */
    record End() implements Part {}

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    private static void requirePartition(int partition) {
        require(partition >= 0 && partition < Partitions.COUNT, "a partition out of range");
    }
}
