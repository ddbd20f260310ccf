import { useQuery } from "@tanstack/react-query";
import { readQuery } from "@/api/resources";

/** Each part is fetched apart, so that a store that is away hides only its own. */
export const useSystem = <Data>(part: string, seconds = 10) =>
  useQuery({ ...readQuery<Data>(`system/${part}`), refetchInterval: seconds * 1000 });
