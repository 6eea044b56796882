/** Links, which say that a visitor is a user: storing them, and writing events under the right id. */
package io.rollcall.engine.people;
