OPTIONAL MATCH (c:SavedCase{key:$key})
OPTIONAL MATCH p=(c)-->(d WHERE d.selected OR d.rank<=3)<-[*0..1]-(:SavedDiagnosis|SavedClue)
RETURN coalesce(p,c,'not found') AS p
