package io.rollcall.feature.imports.rows;

import io.rollcall.platform.app.NoUser;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.ids.UserId;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Reads the users, or the anonymous ids, of one table. */
public final class IdCells {
    private final String role;
    private final NoUser noUser;
    private final Charset charset;
    private String lastCell = "";
    private @Nullable UserId last;

    public IdCells(String role, NoUser noUser, Charset charset) {
        this.role = role;
        this.noUser = noUser;
        this.charset = charset;
    }

    /** Null if the cell says that there is none. */
    public @Nullable UserId of(Cells cells, int column) {
        if (cells.isEmpty(column)) {
            return null;
        }
        long number = cells.plainNumber(column);
        if (number >= 0) {
            return noUser.has(number) ? null : UserId.of(number);
        }
        return of(cells.text(column));
    }

    @Nullable
    UserId of(String cell) {
        // A person's rows often stand together.
        if (!cell.equals(lastCell)) {
            String text = noUser.has(cell) ? "" : UserCell.id(role, Cells.checked(role, cell, charset));
            UserId id = text.isBlank() ? null : UserId.parse(Text.bounded(role, text, UserId.MAX_BYTES));
            last = id == null || noUser.has(id.text()) ? null : id;
            lastCell = cell;
        }
        return last;
    }
}
