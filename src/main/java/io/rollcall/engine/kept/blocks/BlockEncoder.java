package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.VarintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Packs groups as a {@link KeptBlock}. */
public final class BlockEncoder {
    private static final int SECOND = 1000;
    private static final long WHOLE_AMOUNT = 1_000_000;

    /** An event's name or a tag's value. */
    private static final class Part {
        private final int index;
        private final long hash;

        /** For a name, its kind without an amount and with one, or -1. */
        private final int[] kinds = {-1, -1};

        Part(int index, String text) {
            this.index = index;
            hash = Combination.hashOf(text);
        }
    }

    private final List<Group> groups = new ArrayList<>();
    private final Map<String, Part> parts = new HashMap<>();
    private final LongIntMap tagSets = new LongIntMap();
    private final VarintWriter partTable = new VarintWriter();
    private final VarintWriter kindTable = new VarintWriter();
    private final VarintWriter tagSetTable = new VarintWriter();
    private final VarintWriter out = new VarintWriter();

    /** For each group, its kind and then its set of tags. */
    private int[] labels = new int[16];

    private int kinds;
    private int firstTime = Integer.MAX_VALUE;
    private int timeUnit = SECOND;
    private long amountUnit = WHOLE_AMOUNT;

    BlockEncoder() {}

    /** The groups are in their order, and each has a copy. */
    public static KeptBlock encode(List<Group> groups) {
        BlockEncoder encoder = new BlockEncoder();
        groups.forEach(encoder::add);
        return encoder.encode();
    }

    public List<Group> groups() {
        return groups;
    }

    /** Call it once. */
    public KeptBlock encode() {
        writeTable(parts.size(), partTable);
        writeTable(kinds, kindTable);
        writeTable(tagSets.size(), tagSetTable);
        int headEnd = out.endPart();
        int bodyEnd = writeBody();
        writeCopies();
        return new KeptBlock(out.toArray(), headEnd, bodyEnd);
    }

    void add(Group group) {
        int at = 2 * groups.size();
        if (at == labels.length) {
            labels = Arrays.copyOf(labels, 2 * at);
        }
        groups.add(group);
        Part name = part(group.parts().get(0));
        labels[at] = kind(name, hasAmount(group) ? 1 : 0);
        labels[at + 1] = tagSet(group.hash() - name.hash, group.parts());
        while (hasAmount(group) && group.amount() % amountUnit != 0) {
            amountUnit /= 10;
        }
        if (group.time() != Group.NO_TIME) {
            firstTime = Math.min(firstTime, group.time());
            timeUnit = group.time() % SECOND == 0 ? timeUnit : 1;
        }
    }

    int headBytes() {
        return partTable.size() + kindTable.size() + tagSetTable.size();
    }

    private Part part(String text) {
        Part part = parts.get(text);
        if (part == null) {
            part = new Part(parts.size(), text);
            parts.put(text, part);
            partTable.ascii(text);
        }
        return part;
    }

    private int kind(Part name, int withAmount) {
        if (name.kinds[withAmount] < 0) {
            name.kinds[withAmount] = kinds++;
            kindTable.unsigned(2L * name.index + withAmount);
        }
        return name.kinds[withAmount];
    }

    private int tagSet(long hash, List<String> nameAndTags) {
        int number = tagSets.get(hash);
        if (number == LongIntMap.MISSING) {
            number = tagSets.size();
            tagSets.put(hash, number);
            tagSetTable.unsigned(nameAndTags.size() - 1L);
            for (int n = 1; n < nameAndTags.size(); n++) {
                tagSetTable.unsigned(part(nameAndTags.get(n)).index);
            }
        }
        return number;
    }

    private void writeTable(int entries, VarintWriter table) {
        out.unsigned(entries);
        out.append(table);
    }

    private int writeBody() {
        out.unsigned(firstTime);
        out.unsigned(timeUnit);
        out.unsigned(amountUnit);
        int user = -1;
        int tags = 0;
        int ticks = 0;
        for (int i = 0; i < groups.size(); i++) {
            Group group = groups.get(i);
            int count = Group.count(group.copies());
            out.unsigned((long) labels[2 * i] << KeptBlock.GROUP_FLAGS
                    | (labels[2 * i + 1] == tags ? 0 : KeptBlock.NEW_TAGS)
                    | (group.user() == user ? 0 : KeptBlock.NEW_USER)
                    | (count == 1 ? 0 : KeptBlock.COUNTED));
            if (group.user() != user) {
                out.unsigned(group.user() - user);
                user = group.user();
                ticks = 0;
            }
            if (labels[2 * i + 1] != tags) {
                tags = labels[2 * i + 1];
                out.unsigned(tags);
            }
            int own = group.time() == Group.NO_TIME ? 0 : 1 + (group.time() - firstTime) / timeUnit;
            out.unsigned(own - ticks);
            ticks = own;
            if (hasAmount(group)) {
                out.signed(group.amount() / amountUnit);
            }
            if (count != 1) {
                out.unsigned(count);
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
        for (Group group : groups) {
            for (Copy copy : group.copies()) {
                origins.putIfAbsent(copy.origin(), origins.size());
            }
        }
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
