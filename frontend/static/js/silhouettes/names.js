/** "left_lower_leg" is "Left lower leg". */
export const componentTitle = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
