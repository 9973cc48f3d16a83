use super::check;

#[test]
fn imports_are_followed_through_index_files_and_re_exports() {
    check(
        r#"
=== src/lib/index.ts
export * from "./shapes.js";
export * from "./other";
export { area as size, default as Main } from "./math";
export * as tools from "./math";
export type * from "./kinds";
import { LIMIT } from "./math";
export { LIMIT as MOST };
=== src/lib/shapes.ts
export class Box {}
export const twice = 1;
export const { picked } = { picked: 1 };
=== src/lib/other.ts
export const twice = 2;
export default () => 1;
=== src/lib/kinds.d.ts
export interface Kind<in out T> { value: T }
=== src/lib/math.ts
export function area(): number;
export function area(side = 1) { return side; }
export const LIMIT = 3, SPARE = 4;
export default class Engine {}
=== src/lib/broken.ts
export const = ;
=== src/lib/broken/index.ts
export const lost = 1;
=== src/app.ts
import { Box, size, Main, tools, MOST, twice, picked, type Kind } from "./lib";
import * as lib from "./lib/";
import anonymous from "./lib/other";
import { lost } from "./lib/broken";
import { readFile } from "fs";
const a = new Box(); //= Box@src/lib/shapes.ts
const b = size(2); //= area@src/lib/math.ts
class C extends Main {} //= Engine@src/lib/math.ts
const d = tools.SPARE; //= SPARE@src/lib/math.ts
const e = { MOST }; //= LIMIT@src/lib/math.ts
let f: lib.Kind<string>; //= Kind@src/lib/kinds.d.ts
const g = lib.tools.area().toFixed(); //= area@src/lib/math.ts
const h = anonymous(); //= default@src/lib/other.ts
const i = twice; //= out
const j = picked; //= out
const k = lost; //= out
const l = Object.keys(lib); //= out
const m = size(MOST); //= out
const n = await import("./lib"); //= out
const o = readFile("Box"); //= own
const p = { Box: a.size }; //= own
const q = `${size()}`; //= area@src/lib/math.ts
"#,
    );
}

#[test]
fn a_local_hides_an_import_where_it_is_visible() {
    check(
        r#"
=== a.ts
export class Box {}
export function size() {}
export function div() {}
=== b.ts
import { Box, size } from "./a";
function one(size: number) {
  return size + 1; //= own
}
function two({ inner: [size] }: any, Box: number) {
  size.toFixed(); //= own
  let box: Box; //= Box@a.ts
}
function three<Box>(value: Box) { //= own
  if (value) { var size = 1; }
  return size * 3; //= own
}
function four({ given = size }) { //= size@a.ts
  for (const size of []) size.at(4); //= own
  try {} catch (size) { size.at(5); } //= own
  return [1].map(size => size); //= own
}
size(); //= size@a.ts
=== c.tsx
import { Box, div } from "./a";
const one = <Box wide />; //= Box@a.ts
const two = <div>text</div>; //= own
"#,
    );
}

#[test]
fn tsconfig_gives_paths_and_a_base() {
    check(
        r##"
=== tsconfig.base.json
{
  // Comments and trailing commas are allowed.
  "compilerOptions": { "paths": { "@/*": ["./missing/*", "./shared/*"], "@/deep/*": ["./far/*"], "one": ["./far/x.ts"], }, },
}
=== shared/x.ts
export const near = 1;
=== shared/deep/x.ts
export const far = 0;
=== far/x.ts
export const far = 2;
export const exact = 3;
=== web/tsconfig.json
{ "extends": "../tsconfig.base" }
=== web/app.ts
import { near } from "@/x";
import { far } from "@/deep/x";
import { exact } from "one";
import { built } from "@own/kit/sub";
import { outside } from "shared/x";
use(near); //= near@shared/x.ts
use(far); //= far@far/x.ts
use(exact); //= exact@far/x.ts
use(built); //= out
use(outside); //= own
=== kit/package.json
{ "name": "@own/kit" }
=== kit/tsconfig.json
{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }
=== kit/tsconfig.app.json
{ "compilerOptions": { "baseUrl": "src" } }
=== kit/src/parts/y.ts
export enum Part { A }
=== kit/src/main.ts
import { Part } from "parts/y";
use(Part.A); //= Part@kit/src/parts/y.ts
"##,
    );
}

#[test]
fn cycles_of_exports_and_of_configurations_end() {
    check(
        r#"
=== broken/tsconfig.json
{ "extends": "./tsconfig.json" }
=== a.ts
export * from "./b";
export { round } from "./b";
export const real = 1;
=== b.ts
export * from "./a";
export { round } from "./a";
=== broken/c.ts
import { round, none, real } from "../b";
import { any } from "anywhere";
use(round); //= out
use(none); //= out
use(any); //= out
use(real); //= real@a.ts
"#,
    );
}

#[test]
fn members_hide_imports_and_an_unclear_use_may_be_the_first() {
    check(
        r#"
=== a.ts
export const A = 1;
export const inner = 2;
export function beta() {}
=== b.ts
import { A, inner } from "./a";
import * as all from "./a";
enum E {
  A = 5,
  B = A + 1, //= own
}
namespace M { export const inner = 1; }
namespace M {
  export const w = inner + 1; //= own
}
use(inner); //= inner@a.ts
const { beta: b } = all; //= out
all.beta(1); //= out
all.beta(2); //= beta@a.ts
"#,
    );
}
