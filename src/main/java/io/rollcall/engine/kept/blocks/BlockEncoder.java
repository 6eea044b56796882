package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.AmountSum;
import io.rollcall.engine.model.Amounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Packs groups as a {@link KeptBlock}. */
public final class BlockEncoder {
    private static final int SECOND = 1000;
    private static final long WHOLE_AMOUNT = 1_000_000;

    /** The events of a block that have one combination, and either all have an amount or none has. */
    private static final class Kind {
        private final Group first;
        private final AmountSum sum = new AmountSum();
        private long events;

        Kind(Group first) {
            this.first = first;
        }
    }

    private final List<Group> groups;
    private final VarintWriter out = new VarintWriter();
    private final List<Kind> kinds = new ArrayList<>();
    private final int[] kindOf;
    private final int[] counts;
    private int firstTime = Integer.MAX_VALUE;
    private int timeUnit = SECOND;
    private long amountUnit = WHOLE_AMOUNT;

    private BlockEncoder(List<Group> groups) {
        this.groups = groups;
        kindOf = new int[groups.size()];
        counts = new int[groups.size()];
    }

    /** The groups are in their order, and each has a copy. */
    public static KeptBlock encode(List<Group> groups) {
        BlockEncoder encoder = new BlockEncoder(groups);
        encoder.survey();
        int headEnd = encoder.writeHead();
        int bodyEnd = encoder.writeBody();
        encoder.writeCopies();
        return new KeptBlock(encoder.out.toArray(), headEnd, bodyEnd);
    }

    private void survey() {
        LongIntMap numbers = new LongIntMap();
        for (int i = 0; i < groups.size(); i++) {
            Group group = groups.get(i);
            long key = hasAmount(group) ? ~group.hash() : group.hash();
            kindOf[i] = numbers.get(key);
            if (kindOf[i] == LongIntMap.MISSING) {
                kindOf[i] = kinds.size();
                numbers.put(key, kinds.size());
                kinds.add(new Kind(group));
            }
            counts[i] = Group.count(group.copies());
            Kind kind = kinds.get(kindOf[i]);
            kind.events += counts[i];
            if (hasAmount(group)) {
                kind.sum.addTimes(group.amount(), counts[i]);
                while (group.amount() % amountUnit != 0) {
                    amountUnit /= 10;
                }
            }
            if (group.time() != Group.NO_TIME) {
                firstTime = Math.min(firstTime, group.time());
                timeUnit = group.time() % SECOND == 0 ? timeUnit : 1;
            }
        }
    }

    private int writeHead() {
        Map<String, Integer> names = new LinkedHashMap<>();
        kinds.forEach(kind -> kind.first.parts().forEach(part -> names.putIfAbsent(part, names.size())));
        out.unsigned(names.size());
        names.keySet().forEach(out::ascii);
        out.unsigned(kinds.size());
        for (Kind kind : kinds) {
            out.unsigned(2L * kind.first.parts().size() + (hasAmount(kind.first) ? 1 : 0));
            kind.first.parts().forEach(part -> out.unsigned(names.getOrDefault(part, 0)));
            out.unsigned(kind.events);
            if (hasAmount(kind.first)) {
                out.signed(kind.sum.high());
                out.signed(kind.sum.low());
            }
        }
        return out.endPart();
    }

    private int writeBody() {
        out.unsigned(firstTime);
        out.unsigned(timeUnit);
        out.unsigned(amountUnit);
        int user = -1;
        int ticks = 0;
        for (int i = 0; i < groups.size(); i++) {
            Group group = groups.get(i);
            out.unsigned((long) kindOf[i] << KeptBlock.GROUP_FLAGS
                    | (group.user() == user ? 0 : KeptBlock.NEW_USER)
                    | (counts[i] == 1 ? 0 : KeptBlock.COUNTED));
            if (group.user() != user) {
                out.unsigned(group.user() - user);
                user = group.user();
                ticks = 0;
            }
            int own = group.time() == Group.NO_TIME ? 0 : 1 + (group.time() - firstTime) / timeUnit;
            out.unsigned(own - ticks);
            ticks = own;
            if (hasAmount(group)) {
                out.signed(group.amount() / amountUnit);
            }
            if (counts[i] != 1) {
                out.unsigned(counts[i]);
            }
        }
        return out.endPart();
    }

    private void writeCopies() {
        Copy first = groups.get(0).copies().get(0);
        if (groups.stream().allMatch(group -> isOnly(first, group))) {
            out.unsigned(0);
            out.ascii(first.origin());
            out.signed(first.id());
        } else {
            writeEachCopy();
        }
        out.endPart();
    }

    private void writeEachCopy() {
        Map<String, Integer> origins = new LinkedHashMap<>();
        groups.forEach(group -> group.copies().forEach(copy -> origins.putIfAbsent(copy.origin(), origins.size())));
        out.unsigned(origins.size());
        origins.keySet().forEach(out::ascii);
        long id = 0;
        for (Group group : groups) {
            int left = group.copies().size();
            for (Copy copy : group.copies()) {
                int idFlag = copy.id() == id ? 0 : copy.id() < 0 ? KeptBlock.LONG_ID : KeptBlock.SHORT_ID;
                out.unsigned((long) origins.getOrDefault(copy.origin(), 0) << KeptBlock.COPY_FLAGS
                        | idFlag
                        | (copy.times() == 1 ? 0 : KeptBlock.TIMES)
                        | (copy.outdone() ? KeptBlock.OUTDONE : 0)
                        | (--left == 0 ? 0 : KeptBlock.MORE));
                id = copy.id();
                if (idFlag == KeptBlock.LONG_ID) {
                    out.fixed(id, Long.BYTES);
                } else if (idFlag == KeptBlock.SHORT_ID) {
                    out.unsigned(id);
                }
                if (copy.times() != 1) {
                    out.unsigned(copy.times());
                }
            }
        }
    }

    /** Whether a group has one copy, which differs from another only by what the body says too. */
    private static boolean isOnly(Copy like, Group group) {
        Copy copy = group.copies().get(0);
        return group.copies().size() == 1
                && copy.id() == like.id()
                && !copy.outdone()
                && copy.origin().equals(like.origin());
    }

    private static boolean hasAmount(Group group) {
        return group.amount() != Amounts.NONE;
    }
}
