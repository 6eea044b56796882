package io.rollcall.feature.structures.fields;

import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Works on one or more cells of one user, all at once. */
@Singleton
record FieldCells(RedisCalls calls) {
    private static final Script READ = new Script("feature/structures/fields/read.lua");
    private static final Script WRITE = Script.irreplaceable("feature/structures/fields/write.lua");
    private static final Script ERASE = Script.irreplaceable("feature/structures/fields/erase.lua");

    Uni<List<Long>> read(List<Cell> cells) {
        return calls.send(over(READ, cells))
                .map(values -> IntStream.range(0, cells.size())
                        .mapToObj(i ->
                                cells.get(i).packing().fromHex(values.get(i).toString()))
                        .toList());
    }

    Uni<Void> write(Map<Cell, Long> values) {
        List<Map.Entry<Cell, Long>> writes = List.copyOf(values.entrySet());
        Call call = writes.get(0).getKey().call(WRITE).arg(writes.get(0).getValue());
        writes.stream().skip(1).forEach(write -> write.getKey().appendTo(call).arg(write.getValue()));
        return calls.durably(call)
                .invoke(deleted -> {
                    if (deleted.toInteger() > 0) {
                        throw writes.get(deleted.toInteger() - 1)
                                .getKey()
                                .field()
                                .missing();
                    }
                })
                .replaceWithVoid();
    }

    /** Blocks. */
    void erase(List<Cell> cells) {
        calls.awaitDurably(over(ERASE, cells));
    }

    private static Call over(Script script, List<Cell> cells) {
        Call call = script.on(cells.get(0).user().partition());
        cells.forEach(cell -> cell.appendTo(call));
        return call;
    }
}
