import { useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";

export const useSettings = () =>
  useQuery({
    queryKey: ["settings"],
    queryFn: () => answer(api.GET("/api/v1/settings")),
    refetchInterval: 15_000,
  });
