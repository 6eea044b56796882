/** What the questions about kept events share. */
package io.rollcall.engine.query.kept;
