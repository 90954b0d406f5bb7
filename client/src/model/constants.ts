// Generated from the Rust by `npm run api:constants`. Do not edit.

export const BUILT_IN_LOOKS = ["box","bricks","button","words","circle","triangle","hero","ghost","slime","alien","ship","coin","star","heart","diamond","key","door","flag","crate","tree","rock","spikes","flame","bolt"];
export const KEYWORDS = ["sentence","function","var","if","else","while","for","return","break","continue","true","false","on_start","on_update","on_end","not","and","or","page","otherwise","events","when","then"];
export const OBJECTS = ["self","it","creator","world"];
export const JSON_MARK = "﷐";
export const MAX_DEPTH = 128;
export const MAX_ENTRY_CHARS = 100;
export const MAX_LIST_ENTRIES = 5000;
export const MAX_NAME_LENGTH = 60;
export const MAX_TEXT_BYTES = 65536;
export const MAX_VALUE_DEPTH = 32;
export const DEFAULT_SCENERY = {"background":"","height":18.0,"width":24.0};
export const DEFAULT_LOOK = "circle";
export const DEFAULT_SIDE = 1.0;
export const OBJECT_SIDES = {"least":0.05,"most":1000.0};
export const SCENE_SIDES = {"least":1.0,"most":1000.0};
export const STAND_IN_COLUMNS = [0.0,3.0,-3.0,6.0,-6.0,9.0,-9.0];
export const STAND_IN_LOOK = "hero";
