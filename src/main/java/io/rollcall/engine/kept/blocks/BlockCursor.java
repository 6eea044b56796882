package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.EventIds;
import io.rollcall.engine.rows.VarintReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps through the groups of a block, and starts before the first. */
public final class BlockCursor {
    private final BlockHead head;
    private final @Nullable Labeller labeller;
    private final boolean[] wantedKinds;

    /** By its first byte, whether a group is of no interest and holds nothing but a time. */
    private final boolean[] onlyTimes = new boolean[1 << Byte.SIZE];

    private final VarintReader body;
    private final int end;
    private final int firstTime;
    private final int timeUnit;
    private final long amountUnit;
    private final @Nullable CopyReader copyReader;

    private int kind;
    private int tagSet;
    private int label;
    private int user = -1;
    private int ticks;
    private long amount;
    private int count;
    private List<Copy> copies = List.of();

    /**
     * @param labeller null for a reader who wants each group's {@link #parts}, and not its {@link #label}
     * @param outdone null for a reader who wants no {@link #copies}; else the places, among the copies that claim an id,
     *     of those that Redis refused it
     */
    public BlockCursor(KeptBlock block, @Nullable Labeller labeller, @Nullable BitSet outdone) {
        this.labeller = labeller;
        head = new BlockHead(block);
        wantedKinds = new boolean[head.kinds()];
        for (int n = 0; n < wantedKinds.length; n++) {
            wantedKinds[n] = labeller == null || labeller.mayWant(head.name(n));
            if (outdone == null && n << KeptBlock.GROUP_FLAGS <= Byte.MAX_VALUE) {
                onlyTimes[n << KeptBlock.GROUP_FLAGS] = !wantedKinds[n] && !head.hasAmount(n);
            }
        }
        body = new VarintReader(block.content(), block.headEnd());
        end = block.bodyEnd() - Integer.BYTES;
        firstTime = body.integer();
        timeUnit = body.integer();
        amountUnit = body.unsigned();
        copyReader = outdone == null ? null : new CopyReader(block, outdone);
    }

    /** It passes over the groups that the labeller skips, which for most questions are nearly all. */
    public boolean next() {
        while (true) {
            ticks += body.skipPairs(onlyTimes, end);
            if (body.position() >= end) {
                return false;
            }
            read();
            if (wantedKinds[kind]) {
                label = labeller == null ? 0 : labeller.of(head, kind, tagSet);
                if (label != Labeller.SKIP) {
                    return true;
                }
            }
        }
    }

    private void read() {
        int flags = body.integer();
        kind = flags >> KeptBlock.GROUP_FLAGS;
        if ((flags & KeptBlock.NEW_USER) != 0) {
            user += body.integer();
            ticks = 0;
        }
        if ((flags & KeptBlock.NEW_TAGS) != 0) {
            tagSet = body.integer();
        }
        ticks += body.integer();
        amount = head.hasAmount(kind) ? body.signed() * amountUnit : Amounts.NONE;
        count = (flags & KeptBlock.COUNTED) != 0 ? body.integer() : 1;
        if (copyReader != null) {
            copies = copyReader.next(count);
        }
    }

    public int user() {
        return user;
    }

    public int time() {
        return ticks == 0 ? Group.NO_TIME : firstTime + (ticks - 1) * timeUnit;
    }

    public long amount() {
        return amount;
    }

    public long hash() {
        return head.hash(kind, tagSet);
    }

    public int label() {
        return label;
    }

    public List<String> parts() {
        return labeller == null ? head.parts(kind, tagSet) : List.of();
    }

    /** How many events the group had when the block was written. */
    public int count() {
        return count;
    }

    public List<Copy> copies() {
        return copies;
    }

    public Group group() {
        return new Group(user, time(), amount, hash(), parts(), copies);
    }

    /** Compares this group with another, as {@link Group#ORDER} does. */
    public int compareWith(int otherUser, int otherTime, long otherAmount, long otherHash) {
        if (user != otherUser) {
            return Integer.compare(user, otherUser);
        }
        int order = Integer.compare(time(), otherTime);
        if (order != 0) {
            return order;
        }
        return amount != otherAmount ? Long.compare(amount, otherAmount) : Long.compare(hash(), otherHash);
    }

    private static final class CopyReader {
        private final VarintReader in;
        private final BitSet outdone;
        private final boolean uniform;
        private final String[] origins;
        private long id;
        private int claims;

        CopyReader(KeptBlock block, BitSet outdone) {
            this.outdone = outdone;
            in = new VarintReader(block.content(), block.bodyEnd());
            int listed = in.count();
            uniform = listed == 0;
            origins = new String[Math.max(1, listed)];
            for (int i = 0; i < origins.length; i++) {
                origins[i] = in.ascii();
            }
            id = uniform ? in.signed() : EventIds.NONE;
        }

        List<Copy> next(int count) {
            if (uniform) {
                return List.of(copy(0, count));
            }
            int flags = in.integer();
            Copy first = read(flags);
            if ((flags & KeptBlock.MORE) == 0) {
                return List.of(first);
            }
            List<Copy> all = new ArrayList<>(List.of(first));
            do {
                flags = in.integer();
                all.add(read(flags));
            } while ((flags & KeptBlock.MORE) != 0);
            return all;
        }

        private Copy read(int flags) {
            if ((flags & KeptBlock.LONG_ID) != 0) {
                id = in.fixedLong();
            } else if ((flags & KeptBlock.SHORT_ID) != 0) {
                id = in.unsigned();
            }
            return copy(flags, (flags & KeptBlock.TIMES) != 0 ? in.integer() : 1);
        }

        private Copy copy(int flags, int times) {
            boolean lost = (flags & KeptBlock.OUTDONE) != 0 || (EventIds.isGiven(id) && outdone.get(claims++));
            return new Copy(origins[flags >> KeptBlock.COPY_FLAGS], id, times, lost);
        }
    }
}
