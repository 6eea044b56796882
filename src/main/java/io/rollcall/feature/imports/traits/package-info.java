/** A file of users' traits. It is read to its end before anything is written, so a refusal changes nothing. */
package io.rollcall.feature.imports.traits;
