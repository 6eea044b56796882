package io.rollcall.engine.kept;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.archive.files.DamagedFile;
import io.rollcall.engine.archive.files.Malformed;
import io.rollcall.engine.days.SliceFile;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.blocks.KeptBlock;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.DayNumbers;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Lists and fetches the blocks of kept events, from Redis and the archive. */
@Singleton
public record BlockStore(RedisCalls calls, Archive archive) {
    /** Begins the field that hides a run while it is being written. */
    static final String UNFINISHED = "~";

    private static final int SLICES_AT_ONCE = 64;

    /** Thrown for a block that has been replaced since it was listed. */
    public static final class Replaced extends RuntimeException {
        Replaced() {
            super("a block was replaced while it was read", null, false, false);
        }
    }

    /** @param refused the places of the copies whose ids Redis refused, if the whole block was asked for */
    record Fetched(KeptBlock block, BitSet refused) {}

    /** Blocks. */
    public List<StoredBlock> list(SliceId id) {
        return list(List.of(id)).get(0);
    }

    List<List<StoredBlock>> list(List<SliceId> ids) {
        List<List<StoredBlock>> lists = new ArrayList<>();
        for (List<SliceId> some : ListUtils.partition(ids, SLICES_AT_ONCE)) {
            calls.awaitAll(some.stream()
                            .map(id -> Call.of(Command.HKEYS, key(id)).bulk())
                            .toList())
                    .forEach(fields -> lists.add(finished(fields)));
        }
        return lists;
    }

    /** Asks for a block up to an index. The result waits for it, and may fail with {@link Replaced}. */
    Supplier<Fetched> request(SliceId id, StoredBlock block, int end) {
        if (block.isArchived()) {
            return fromArchive(id, block, end);
        }
        int wanted = end == block.bytes() ? end + block.refusedBytes() : end;
        Call call = block.place().equals(StoredBlock.IN_FIELD)
                ? Call.of(Command.HGET, key(id)).arg(block.field())
                : Call.of(Command.GETRANGE, key(id) + ":" + block.run() + ":" + block.number())
                        .arg(0)
                        .arg(wanted - 1);
        CompletionStage<Response> reply = calls.submit(call.bulk()).toCompletionStage();
        return () ->
                fetched(block, Uni.createFrom().completionStage(reply).await().indefinitely());
    }

    private Supplier<Fetched> fromArchive(SliceId id, StoredBlock stored, int end) {
        Supplier<KeptBlock> reply =
                archive.request(new SliceFile(id, stored.file()).file(), stored.offset(), end, bytes -> {
                    byte[] content = new byte[end];
                    bytes.get(content);
                    KeptBlock block = new KeptBlock(content, stored.headEnd(), stored.bodyEnd());
                    if (!block.isSound()) {
                        throw new Malformed("is damaged: a checksum does not match");
                    }
                    return block;
                });
        return () -> {
            try {
                return new Fetched(reply.get(), new BitSet());
            } catch (DamagedFile e) {
                // A file that has been replaced is deleted.
                throw list(id).contains(stored) ? e : new Replaced();
            }
        };
    }

    private static Fetched fetched(StoredBlock stored, @Nullable Response reply) {
        byte[] content = reply == null ? new byte[0] : reply.toBytes();
        if (content.length == 0) {
            throw new Replaced();
        }
        BitSet refused = new BitSet();
        for (int at = stored.bytes(); at < content.length; at += Short.BYTES) {
            refused.set(ByteBuffer.wrap(content).getChar(at));
        }
        return new Fetched(new KeptBlock(content, stored.headEnd(), stored.bodyEnd()), refused);
    }

    private static List<StoredBlock> finished(Response fields) {
        Set<String> unfinished = new HashSet<>();
        List<StoredBlock> blocks = new ArrayList<>();
        for (Response reply : fields) {
            String field = reply.toString();
            if (field.startsWith(UNFINISHED)) {
                unfinished.add(field.substring(UNFINISHED.length()));
            } else {
                blocks.add(StoredBlock.parse(field));
            }
        }
        blocks.removeIf(block -> unfinished.contains(block.run()));
        return blocks;
    }

    private static String key(SliceId id) {
        return id.app().prefix(id.partition()) + "kept:" + DayNumbers.of(id.day()) + ":" + id.segment();
    }
}
