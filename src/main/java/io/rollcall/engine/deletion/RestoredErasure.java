package io.rollcall.engine.deletion;

import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.UserId;

/** A CDI event: a restore has put a user into a draft who was erased after the backup was taken. */
public record RestoredErasure(App draft, UserId user, boolean keepBan) {}
