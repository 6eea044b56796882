package io.rollcall.feature.flags;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.platform.errors.Text;
import java.util.List;

/** Something that a user has or has not, such as a membership or a permission. */
record Flag(String name) {
    private static final int MAX_BYTES = 128;

    Flag {
        Text.bounded("flag", name, MAX_BYTES);
    }

    /** The users who have it. */
    Bitmap holders() {
        return Bitmap.of("flag", name);
    }

    /** The users for whom it was ever cleared. With the {@link #holders}, they are those for whom it is known. */
    Bitmap cleared() {
        return Bitmap.of("flag", name, "cleared");
    }

    List<Bitmap> bitmaps() {
        return List.of(holders(), cleared());
    }
}
