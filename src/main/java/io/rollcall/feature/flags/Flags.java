package io.rollcall.feature.flags;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.BitmapBody;
import io.rollcall.engine.bitmap.BitmapUploads;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.SetSource;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.RedisCalls;
import jakarta.inject.Singleton;
import java.util.List;

/** Flags as sets of users. Every method blocks. */
@Singleton
record Flags(FlagNames names, Bitmaps bitmaps, BitmapUploads uploads, RedisCalls calls) implements SetSource {
    List<Flag> all(App app) {
        return names.all(app).await().indefinitely();
    }

    long count(App app, Flag flag) {
        names.require(app, flag);
        return bitmaps.count(app, flag.holders());
    }

    /** Sets a flag for a bitmap's users, and returns their number. */
    long merge(App app, Flag flag, BitmapBody users) {
        names.admit(app, List.of(flag)).await().indefinitely();
        return uploads.merge(app, flag.holders(), users);
    }

    /** The name goes after the users, so that a deletion that fails halfway can be asked for again. */
    void delete(App app, Flag flag) {
        names.require(app, flag);
        flag.bitmaps().forEach(bitmap -> bitmaps.delete(app, bitmap));
        names.remove(app, flag);
        // Writes may have been on their way.
        flag.bitmaps().forEach(bitmap -> bitmaps.delete(app, bitmap));
        calls.awaitReplicas();
    }

    @Override
    public String kind() {
        return "flag";
    }

    @Override
    public List<Bitmap> bitmaps(App app, List<String> asked) {
        Flag flag = new Flag(asked.get(0));
        names.require(app, flag);
        return List.of(flag.holders());
    }

    @Override
    public List<Bitmap> known(App app) {
        return all(app).stream().flatMap(flag -> flag.bitmaps().stream()).toList();
    }
}
