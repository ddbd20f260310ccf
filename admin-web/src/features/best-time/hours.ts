export const HOURS = Array.from({ length: 24 }, (_, hour) => hour);

export const formatHour = (hour: number) => `${String(hour).padStart(2, "0")}:00`;
