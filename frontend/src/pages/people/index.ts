export { IsThatYou } from "./IsThatYou";
export { PersonPicker } from "./PersonPicker";
export { makeProfile, type Person, useMe } from "./people";
